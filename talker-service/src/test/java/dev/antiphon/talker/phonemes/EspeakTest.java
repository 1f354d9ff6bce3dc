package dev.antiphon.talker.phonemes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class EspeakTest {
    private static final List<String> CAT = List.of("cat");

    private final List<ProcessHandle> earlier =
            ProcessHandle.current().children().toList();

    @AutoClose
    private final Espeak espeak = new Espeak("en");

    @Test
    void answersEachLineOnceHoweverManyClausesItHas() throws InterruptedException {
        assertThat(espeak.pronounce(List.of("cat, dog. Hen", "", "...", "cat\ndog", "cat")))
                .containsExactly("kˈat dˈɒɡ hˈɛn", "", "", "kˈat dˈɒɡ", "kˈat");
    }

    @Test
    void aSingleWordIsRecalledAndAClauseIsNot() throws InterruptedException {
        List<String> lines = List.of("the cat", "the", "cat", "the");
        List<String> expected = espeak.pronounce(lines);
        assertThat(espeak.recallOrPronounce(lines)).isEqualTo(expected);
        espeak.close();
        assertThat(espeak.recallOrPronounce(lines.subList(1, 4))).isEqualTo(expected.subList(1, 4));
        assertThatThrownBy(() -> espeak.recallOrPronounce(lines)).isInstanceOf(CancellationException.class);
    }

    @Test
    void textIsNeverTakenForPhonemesOrCommands() throws InterruptedException {
        assertThat(espeak.pronounce(List.of("[[ptkptk]]", "\u000150S cat", "<b>cat</b>")))
                .satisfiesExactly(
                        brackets -> assertThat(brackets).startsWith("pˌiː"),
                        command -> assertThat(command).startsWith("fˈɪfti"),
                        tags -> assertThat(tags).startsWith("bˈiː"));
    }

    @Test
    void oneProcessServesUntilItDiesAndNoneOutlivesClosing() throws Exception {
        espeak.pronounce(CAT);
        ProcessHandle first = child();
        espeak.pronounce(CAT);
        assertThat(child()).isEqualTo(first);

        first.destroyForcibly();
        first.onExit().get();
        assertThat(espeak.pronounce(CAT)).containsExactly("kˈat");

        ProcessHandle second = child();
        espeak.close();
        assertThat(second.onExit().get().isAlive()).isFalse();
    }

    @Test
    void aProcessThatHangsIsKilled(@TempDir Path folder) throws Exception {
        Path program = Files.writeString(folder.resolve("hangs"), "#!/bin/sh\nexec sleep 600\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));

        try (Espeak hanging = new Espeak(program.toString(), "en", Duration.ofMillis(100))) {
            assertThatThrownBy(() -> hanging.pronounce(CAT)).hasMessageContaining("did not answer");
            for (ProcessHandle child : children()) {
                child.onExit().get(30, TimeUnit.SECONDS);
            }
        }
    }

    @Test
    void aMissingProgramOrVoiceIsNamed() {
        try (Espeak absent = new Espeak("/absent/espeak-ng", "en", Duration.ofSeconds(30));
                Espeak voiceless = new Espeak("nonesuch")) {
            assertThatThrownBy(() -> absent.pronounce(CAT)).hasMessageStartingWith("espeak-ng is not installed");
            assertThatThrownBy(() -> voiceless.pronounce(CAT)).hasMessageContaining("the voice 'nonesuch'");
        }
    }

    @Test
    void itExitsWhenItsJvmIsKilled() throws Exception {
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process jvm = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Holder.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(jvm.inputReader(UTF_8).lines().anyMatch(Holder.READY::equals))
                .isTrue();
        ProcessHandle orphan = jvm.children().findFirst().orElseThrow();

        jvm.destroyForcibly().waitFor();

        // An orphan that has exited has no command, even where nothing reaps it.
        while (orphan.info().command().isPresent()) {
            Thread.sleep(10);
        }
    }

    static final class Holder {
        static final String READY = "ready";

        private Holder() {}

        static void main() throws InterruptedException {
            new Espeak("en").pronounce(List.of("cat"));
            System.out.println(READY);
            Thread.sleep(Duration.ofMinutes(1));
        }
    }

    private ProcessHandle child() {
        assertThat(children()).hasSize(1);
        return children().getFirst();
    }

    private List<ProcessHandle> children() {
        List<ProcessHandle> children =
                new ArrayList<>(ProcessHandle.current().children().toList());
        children.removeAll(earlier);
        return children;
    }
}
