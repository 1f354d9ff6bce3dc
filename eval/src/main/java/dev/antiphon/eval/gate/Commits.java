package dev.antiphon.eval.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Asks Git what lies between two builds.
 *
 * @param folders each perhaps inside a repository
 */
record Commits(List<Path> folders) {
    static final int MOST = 200;

    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** It comes from a file or a server, and nothing else of it may reach Git. A suffix marks uncommitted changes. */
    private static final Pattern HASH = Pattern.compile("([0-9a-f]{7,64})([-+ ].*)?");

    /** Looks beside the thresholds, in the working folder, and in the checkout that this program was built in. */
    static Commits near(Path thresholds) {
        List<Path> folders = new ArrayList<>(
                List.of(Location.folderOf(thresholds), Path.of("").toAbsolutePath()));
        try {
            folders.add(Location.folderOf(Path.of(Commits.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI())));
        } catch (URISyntaxException _) {
            // The other two remain.
        }
        return new Commits(folders);
    }

    /** The newest, each as its hash and subject. Empty where no repository has both commits. */
    Optional<List<String>> between(String older, String newer) throws InterruptedException {
        Matcher from = HASH.matcher(older);
        Matcher to = HASH.matcher(newer);
        if (from.matches() && to.matches()) {
            for (Path folder : folders) {
                Optional<List<String>> log = log(folder, from.group(1) + ".." + to.group(1));
                if (log.isPresent()) {
                    return log;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<List<String>> log(Path folder, String range) throws InterruptedException {
        try {
            Path output = Files.createTempFile("commits", ".txt");
            try {
                Process git = new ProcessBuilder(
                                "git",
                                "log",
                                "--no-show-signature",
                                "--encoding=UTF-8",
                                "--format=%h %s",
                                "--max-count=" + MOST,
                                range,
                                "--")
                        .directory(folder.toFile())
                        .redirectOutput(output.toFile())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                boolean succeeded = git.waitFor(PATIENCE) && git.exitValue() == 0;
                git.destroyForcibly();
                return succeeded
                        ? Optional.of(new String(Files.readAllBytes(output), UTF_8)
                                .lines()
                                .toList())
                        : Optional.empty();
            } finally {
                Files.delete(output);
            }
        } catch (IOException _) {
            // There is no Git, or no such folder.
            return Optional.empty();
        }
    }
}
