package dev.antiphon.thinker.generation;

import static dev.antiphon.engine.KvCache.PAGE_TOKENS;

import dev.antiphon.engine.serving.Pages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;

/**
 * Owns the KV pages, and keeps what they hold for as long as nothing needs the room. They form a tree, with a
 * page's tokens on each node, so a sequence that starts as an earlier one did shares its whole pages and copies the part
 * of one more. Shared pages are never written. Each cache salt has a tree of its own.
 */
final class PrefixCache extends Pages<Sequence> {
    private static final class Node {
        final List<Node> siblings;
        final List<Node> children = new ArrayList<>();
        final int[] tokens;
        final int page;
        int users;

        Node(List<Node> siblings, int[] tokens, int page) {
            this.siblings = siblings;
            this.tokens = tokens;
            this.page = page;
        }

        int matching(int[] others) {
            int mismatch = Arrays.mismatch(tokens, others);
            return mismatch < 0 ? tokens.length : mismatch;
        }
    }

    /** By salt. Those of salts with no page left are swept out when a new one comes. */
    private final Map<String, List<Node>> roots = new HashMap<>();

    /** The nodes that no sequence uses, the longest unused first. A node always comes before its parent. */
    private final SequencedSet<Node> idle = new LinkedHashSet<>();

    PrefixCache(int total) {
        super(total);
    }

    @Override
    public int cached() {
        return idle.size();
    }

    @Override
    public int take() {
        if (free() == 0) {
            forget(idle.getFirst());
        }
        return super.take();
    }

    /** Gives a sequence without pages all that is cached of it, short of its last token, whose logits are needed. */
    @Override
    public PartPage attach(Sequence sequence) {
        List<Node> level = rootsOf(sequence);
        while (true) {
            int[] tokens = sequence.tokens(
                    sequence.computed, Math.min(sequence.computed + PAGE_TOKENS, sequence.length() - 1));
            Node best = level.stream()
                    .max((a, b) -> a.matching(tokens) - b.matching(tokens))
                    .orElse(null);
            if (best == null || best.matching(tokens) < PAGE_TOKENS) {
                return best == null ? PartPage.NONE : new PartPage(best.page, best.matching(tokens));
            }
            best.users++;
            idle.remove(best);
            sequence.pages.add(best.page);
            sequence.computed += PAGE_TOKENS;
            level = best.children;
        }
    }

    /** How much of a sequence without pages is cached. */
    int cachedTokens(Sequence sequence) {
        int tokens = attach(sequence).tokens() + sequence.computed;
        release(sequence);
        return tokens;
    }

    /** Lets others use the whole pages of a sequence that is still under way. */
    void share(Sequence sequence) {
        List<Node> level = rootsOf(sequence);
        for (int i = 0; i < sequence.computed / PAGE_TOKENS; i++) {
            Node node = keep(level, sequence.tokens(i * PAGE_TOKENS, (i + 1) * PAGE_TOKENS), sequence.pages.get(i));
            node.users++;
            idle.remove(node);
            sequence.pages.set(i, node.page);
            level = node.children;
        }
    }

    /** Takes back all of a sequence's pages, and keeps those that hold something new. */
    @Override
    public void release(Sequence sequence) {
        List<Node> path = new ArrayList<>();
        for (int i = 0; i < sequence.pages.size(); i++) {
            int first = i * PAGE_TOKENS;
            if (first < sequence.computed) {
                int[] tokens = sequence.tokens(first, Math.min(first + PAGE_TOKENS, sequence.computed));
                path.add(keep(
                        path.isEmpty() ? rootsOf(sequence) : path.getLast().children, tokens, sequence.pages.get(i)));
            } else {
                allocator.release(sequence.pages.get(i));
            }
        }
        path.reversed().stream().filter(node -> node.users == 0).forEach(idle::addLast);
        sequence.pages.clear();
        sequence.computed = 0;
    }

    private List<Node> rootsOf(Sequence sequence) {
        if (!roots.containsKey(sequence.cacheSalt)) {
            roots.values().removeIf(List::isEmpty);
        }
        return roots.computeIfAbsent(sequence.cacheSalt, _ -> new ArrayList<>());
    }

    /** The node for these tokens, which the giver of {@code page} then no longer uses. */
    private Node keep(List<Node> level, int[] tokens, int page) {
        for (Node node : List.copyOf(level)) {
            if (node.page == page) {
                node.users--;
                return node;
            }
            if (node.matching(tokens) == tokens.length) {
                allocator.release(page);
                return node;
            }
            if (node.matching(tokens) == node.tokens.length) {
                // A part of a page has neither users nor children, and this page holds all that it did.
                forget(node);
            }
        }
        level.add(new Node(level, tokens, page));
        return level.getLast();
    }

    private void forget(Node leaf) {
        idle.remove(leaf);
        leaf.siblings.remove(leaf);
        allocator.release(leaf.page);
    }
}
