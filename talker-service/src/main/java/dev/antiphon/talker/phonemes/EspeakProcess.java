package dev.antiphon.talker.phonemes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One run of espeak-ng, for one caller at a time. It exits when its input closes, so it cannot outlive this JVM. After
 * any exception it is of no further use.
 */
final class EspeakProcess implements AutoCloseable {
    /** espeak-ng answers a line with any number of lines, so this follows each. No text is pronounced like it. */
    private static final String FENCE = "[[ptkptk]]";

    private final Process process;
    private final Writer input;
    private final BufferedReader output;
    private String fenceAnswer = "";

    EspeakProcess(List<String> command) throws IOException {
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        input = process.outputWriter(UTF_8);
        output = process.inputReader(UTF_8);
    }

    /** One answer for each line, with its clauses joined by spaces. */
    List<String> ask(List<String> lines, Duration patience) throws IOException, TimeoutException {
        // Pipes cannot be given a deadline, so another thread blocks on them until the process is killed.
        Callable<List<String>> exchange = () -> exchange(lines);
        FutureTask<List<String>> answers = new FutureTask<>(exchange);
        Thread.ofVirtual().name("espeak-ng").start(answers);
        long deadline = System.nanoTime() + patience.toNanos();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return answers.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    // An answer takes milliseconds, and leaving it unread would cost the next turn a restart.
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw new IOException("it stopped", e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private List<String> exchange(List<String> lines) throws IOException {
        if (fenceAnswer.isEmpty()) {
            send(FENCE + "\n");
        }
        while (fenceAnswer.isEmpty()) {
            fenceAnswer = readLine();
        }
        StringBuilder request = new StringBuilder();
        lines.forEach(line -> request.append(asPlainText(line)).append("\n" + FENCE + "\n"));
        // A phrase is far smaller than a pipe, so writing it all before reading cannot deadlock.
        send(request.toString());
        List<String> answers = new ArrayList<>();
        while (answers.size() < lines.size()) {
            StringBuilder answer = new StringBuilder();
            for (String line = readLine(); !line.equals(fenceAnswer); line = readLine()) {
                answer.append(line).append(' ');
            }
            answers.add(answer.toString());
        }
        return answers;
    }

    /** espeak-ng reads phonemes between double brackets, and commands after a control character. */
    private static String asPlainText(String line) {
        return line.replace('[', '(').replace(']', ')').replaceAll("\\p{Cc}", " ");
    }

    private void send(String text) throws IOException {
        input.write(text);
        input.flush();
    }

    private String readLine() throws IOException {
        String line = output.readLine();
        if (line == null) {
            throw new IOException("its output ended");
        }
        return line.strip();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
