package dev.antiphon.talker.phonemes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.text.Normalizer;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text to IPA by an espeak-ng that is kept running. Thread-safe. It blocks, so never call it on the compute pool. */
public final class Espeak implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Pattern VERSION = Pattern.compile("\\d+\\.\\d\\S*");
    private static final Pattern LANGUAGE_SWITCH = Pattern.compile("\\([^)]*\\)");

    /**
     * The glide that links "the" to "end" is ʲ in the espeak-ng that Piper's voices learnt from. Version 1.51 writes it
     * as a phoneme without a name, which shows only between separators.
     */
    private static final Pattern NAMELESS_GLIDE = Pattern.compile("(?<=[iɪ]|iː)_(?=[ _][ˈˌ]?[aeiouæɐɑɒɔəɚɛɜɪʊʌᵻ])");

    /** As many words as most people use, in about 3 MB. */
    private static final int MOST_REMEMBERED_WORDS = 20_000;

    private static final int MOST_REMEMBERED_CHARS = 24;

    /** The phonemes of single words, the least lately used first. It is its own lock. */
    private final LinkedHashMap<String, String> remembered = new LinkedHashMap<>(16, 0.75f, true);

    private final String voice;
    private final List<String> command;
    private final Duration patience;
    private final ReentrantLock turn = new ReentrantLock(true);
    private @Nullable EspeakProcess process;
    private boolean closed;

    /** Starts nothing until it is first asked. */
    public Espeak(String voice) {
        this("espeak-ng", voice, PATIENCE);
    }

    Espeak(String program, String voice, Duration patience) {
        this.voice = voice;
        this.patience = patience;
        // Even when quiet it makes the audio, so the fastest speech without pauses is the least work.
        command = List.of(program, "-q", "-z", "-s", "440", "-b", "1", "--ipa", "--sep=_", "-v", voice);
    }

    /** As in {@code 1.51}; empty if it does not say. Versions pronounce some words differently. */
    public static Optional<String> version() throws InterruptedException {
        try {
            Process asked = new ProcessBuilder("espeak-ng", "--version").start();
            try {
                return asked.waitFor(PATIENCE)
                        ? VERSION.matcher(new String(asked.getInputStream().readAllBytes(), UTF_8))
                                .results()
                                .map(MatchResult::group)
                                .findFirst()
                        : Optional.empty();
            } finally {
                asked.destroyForcibly();
            }
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The phonemes of each line, decomposed, with single spaces between words and no punctuation. */
    List<String> pronounce(List<String> lines) throws InterruptedException {
        // Whoever holds the lock has a deadline.
        turn.lockInterruptibly();
        try {
            return askAtMostTwice(lines).stream().map(Espeak::tidy).toList();
        } finally {
            turn.unlock();
        }
    }

    /** As {@link #pronounce}, but a line of one word is asked for only once, since espeak-ng is slow to begin each. */
    List<String> recallOrPronounce(List<String> lines) throws InterruptedException {
        Map<String, String> answers = new HashMap<>();
        synchronized (remembered) {
            lines.forEach(line -> answers.computeIfAbsent(line, remembered::get));
        }
        List<String> unknown = lines.stream()
                .filter(line -> !answers.containsKey(line))
                .distinct()
                .toList();
        List<String> said = unknown.isEmpty() ? List.of() : pronounce(unknown);
        for (int i = 0; i < unknown.size(); i++) {
            answers.put(unknown.get(i), said.get(i));
            remember(unknown.get(i), said.get(i));
        }
        return lines.stream()
                .map(line -> Objects.requireNonNull(answers.get(line)))
                .toList();
    }

    private void remember(String line, String phonemes) {
        if (line.length() <= MOST_REMEMBERED_CHARS && !line.contains(" ")) {
            synchronized (remembered) {
                remembered.put(line, phonemes);
                if (remembered.size() > MOST_REMEMBERED_WORDS) {
                    remembered.pollFirstEntry();
                }
            }
        }
    }

    private List<String> askAtMostTwice(List<String> lines) {
        for (int tries = 1; ; tries++) {
            try {
                return running().ask(lines, patience);
            } catch (TimeoutException e) {
                stop();
                throw new IllegalStateException("espeak-ng did not answer within " + patience.toSeconds() + " s", e);
            } catch (IOException e) {
                stop();
                if (tries == 2) {
                    throw new IllegalStateException(
                            "espeak-ng stopped without an answer; check that it has the voice '" + voice + "'", e);
                }
            }
        }
    }

    private EspeakProcess running() {
        if (closed) {
            throw new CancellationException();
        }
        if (process == null) {
            try {
                process = new EspeakProcess(command);
            } catch (IOException e) {
                throw new IllegalStateException(
                        "espeak-ng is not installed, or cannot be run; install it with "
                                + "'apt-get install espeak-ng' or 'brew install espeak-ng'",
                        e);
            }
        }
        return process;
    }

    private void stop() {
        if (process != null) {
            process.close();
            process = null;
        }
    }

    private static String tidy(String answer) {
        String linked = NAMELESS_GLIDE.matcher(answer).replaceAll("ʲ");
        String bare = LANGUAGE_SWITCH.matcher(linked).replaceAll("").replace("_", "");
        return Normalizer.normalize(bare.replaceAll(" +", " ").strip(), Normalizer.Form.NFD);
    }

    @Override
    public void close() {
        turn.lock();
        try {
            closed = true;
            stop();
        } finally {
            turn.unlock();
        }
    }
}
