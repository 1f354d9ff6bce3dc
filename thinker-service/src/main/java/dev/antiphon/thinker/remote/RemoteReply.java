package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.generation.Generation;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Reply;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.ThinkFilter;
import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A reply as the server streams it, less its reasoning. Calls come last, each whole. */
final class RemoteReply implements Reply {
    /** How long the counts may take to follow the reply's end. */
    private static final Duration USAGE_LIMIT = Duration.ofSeconds(2);

    /** What a reply owes to the model that started it. */
    interface Ledger {
        void failed(UpstreamException failure);

        /** At most once. */
        void closed();
    }

    /** A request that the server has taken. Its first token is due by the deadline. */
    record Opened(RemoteServer server, Request request, Prompt prompt, Chunks chunks, Deadline firstToken) {}

    private final Opened opened;
    private final Duration stallLimit;
    private final Ledger ledger;
    private final ThinkFilter filter;
    private final ToolCalls calls;
    private final @Nullable TokenLogprobs logprobs;
    private final Queue<Output> ready = new ArrayDeque<>();
    private JsonNode usage = MissingNode.getInstance();
    /** Counts the chunks that held a part of the reply, reasoning included. */
    private int pieces;

    private int textLength;
    private int callsLength;
    private boolean finished;
    private boolean truncated;
    private boolean ended;
    private boolean closed;

    RemoteReply(Opened opened, RemoteModel.Options options, Ledger ledger) {
        this.opened = opened;
        this.ledger = ledger;
        stallLimit = options.stallTimeout();
        filter = new ThinkFilter(options.startsInThought(), this::keep);
        calls = new ToolCalls(opened.server(), opened.request().tools());
        Integer alternatives = opened.request().sampling().topLogprobs();
        logprobs = alternatives == null ? null : new TokenLogprobs(alternatives);
    }

    /** Empty unless it is a string: servers send null, or nothing, for what a chunk does not have. */
    static String text(JsonNode value) {
        return value.isString() ? value.asString() : "";
    }

    /** Throws {@link UpstreamException} if the server fails. */
    @Override
    public @Nullable Output next() throws InterruptedException {
        try {
            while (ready.isEmpty() && !ended) {
                if (finished) {
                    // The last words go out first, so that speech does not wait for the counts.
                    awaitUsage();
                } else {
                    awaitPiece();
                }
            }
            return ready.poll();
        } catch (UpstreamException e) {
            ledger.failed(e);
            throw e;
        }
    }

    /** The counts are estimates if the server gave none. */
    @Override
    public Generation.Summary summary() {
        return new Generation.Summary(
                truncated,
                count("/prompt_tokens", opened.prompt().estimatedTokens()),
                count("/prompt_tokens_details/cached_tokens", 0),
                count("/completion_tokens", pieces),
                opened.prompt().dropped());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            opened.chunks().close();
            ledger.closed();
        }
    }

    /** Keep-alive comments and empty chunks do not put the deadline off. */
    private void awaitPiece() throws InterruptedException {
        Deadline deadline = pieces == 0 ? opened.firstToken() : Deadline.after(stallLimit);
        for (int before = pieces; pieces == before && !finished; ) {
            JsonNode chunk;
            try {
                chunk = opened.chunks().next(deadline);
            } catch (UpstreamException e) {
                if (e.fault() != Fault.TOO_LONG
                        || (pieces == 0 && !opened.request().fitContext())) {
                    throw e;
                }
                // The context ran out under the reply.
                finish(true);
                ended = true;
                return;
            }
            if (chunk != null) {
                take(chunk);
            } else if (opened.chunks().isDone()) {
                finish(false);
            } else {
                throw Body.cut(opened.server());
            }
        }
    }

    private void awaitUsage() throws InterruptedException {
        ended = true;
        Deadline deadline = Deadline.after(USAGE_LIMIT);
        try {
            for (JsonNode chunk = opened.chunks().next(deadline);
                    chunk != null;
                    chunk = opened.chunks().next(deadline)) {
                takeUsage(chunk);
            }
        } catch (UpstreamException _) {
            // The reply itself is whole.
        }
        opened.prompt().counted(count("/prompt_tokens", 0));
    }

    private void take(JsonNode chunk) {
        takeUsage(chunk);
        JsonNode choice = chunk.at("/choices/0");
        JsonNode delta = choice.has("delta") ? choice.path("delta") : choice.path("message");
        boolean reasons = !(text(delta.path("reasoning_content")) + text(delta.path("reasoning"))).isEmpty();
        String content = text(delta.path("content")) + text(delta.path("refusal"));
        JsonNode called = delta.path("tool_calls");
        if (reasons) {
            filter.reasoningCameApart();
        }
        // A chunk with neither text nor anything else is a token that ends inside a character.
        if (logprobs != null && (!content.isEmpty() || (!reasons && called.isEmpty()))) {
            logprobs.add(choice.at("/logprobs/content"), textLength, content.length());
        }
        textLength += content.length();
        callsLength += called.isEmpty() ? 0 : called.toString().length();
        if (textLength + callsLength > Body.LONGEST) {
            throw Body.oversized(opened.server());
        }
        if (opened.request().purpose() != Request.Purpose.PREFILL) {
            filter.add(content);
            called.forEach(calls::add);
        }
        if (reasons || !content.isEmpty() || !called.isEmpty()) {
            pieces++;
        }
        String reason = text(choice.path("finish_reason"));
        if (reason.equals("error") || reason.equals("abort")) {
            throw Body.cut(opened.server());
        } else if (!reason.isEmpty()) {
            finish(reason.equals("length") || reason.equals("content_filter"));
        }
    }

    private void takeUsage(JsonNode chunk) {
        if (chunk.path("usage").isObject()) {
            usage = chunk.path("usage");
        }
    }

    private void finish(boolean cutShort) {
        finished = true;
        if (opened.request().purpose() != Request.Purpose.PREFILL) {
            truncated = cutShort;
            filter.end(cutShort);
            ready.addAll(calls.end(cutShort));
        }
    }

    private void keep(int offset, String text) {
        if (logprobs != null) {
            logprobs.release(offset, text.length(), ready::add);
        }
        ready.add(new Output.Text(text));
    }

    private int count(String field, int otherwise) {
        JsonNode count = usage.at(field);
        return count.isInt() && count.intValue() >= 0 ? count.intValue() : otherwise;
    }
}
