package dev.antiphon.eval.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.report.Markdown;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalibrationReportTest extends Workbench {
    @Test
    void listsTheCommitsSinceTheLastCalibrationAsText() throws Exception {
        git("init", "-q");
        gating("wer");
        server.commit = commit("Before");
        calibrate(Policy.FULL);
        assertThat(read("cal/report.md")).contains("This is the first.");
        commit("Speed up <b>all</b> | *things*");
        server.commit = commit("Mend it");
        commit("After the server's build");

        recalibrate(Policy.FULL);

        assertThat(read("cal/report.md"))
                .contains(" Mend it\n", " Speed up &lt;b&gt;all&lt;/b&gt; \\| \\*things\\*\n")
                .doesNotContain("Before", "After", "Tester");
    }

    @ParameterizedTest
    @CsvSource({"--all", "0123456789abcdef"})
    void saysSoWhereNoRepositoryHasTheCommit(String recorded) throws Exception {
        git("init", "-q");
        gating("wer");
        server.commit = commit("Only");
        calibrate(Policy.FULL);
        edit(server.commit, recorded);

        recalibrate(Policy.FULL);

        assertThat(read("cal/report.md")).contains("no repository with both commits");
    }

    @Test
    void namesAndErrorsStayText() throws Exception {
        gating("wer");
        server.model = "a|b\n# c";
        server.error = "<script>x</script> in " + System.getProperty("user.home") + "/f";

        calibrate(null);

        assertThat(read("cal/report.md"))
                .contains("| talker | a\\|b \\# c |", "&lt;script&gt;x&lt;/script&gt; in \\~/f")
                .doesNotContain("<");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            wer_of_rest 0.03   ; wer_of_rest 0.03
            _a_ `b` &amp       ; \\_a\\_ \\`b\\` &amp
            ![x](http://y)     ; \\!\\[x\\](http\\://y)
            www.example.com    ; www\\.example.com
            1. first           ; 1\\. first
            - a\\b             ; \\- a\\\\b
            """)
    void escapesWhatMarkdownWouldRead(String text, String escaped) {
        assertThat(Markdown.escape(text)).isEqualTo(escaped.replace("&amp", "&amp;amp"));
    }

    private String commit(String subject) throws Exception {
        git("commit", "-q", "--allow-empty", "--no-gpg-sign", "--no-verify", "-m", subject);
        return git("rev-parse", "HEAD");
    }

    private String git(String... args) throws Exception {
        List<String> command =
                new ArrayList<>(List.of("git", "-c", "user.name=Tester", "-c", "user.email=t@example.com"));
        command.addAll(List.of(args));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        // Under a hook these would point at the project's own repository.
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(output).isZero();
        return output.strip();
    }
}
