package dev.antiphon.eval.data;

import static dev.antiphon.eval.data.Saved.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClipsTest {
    private Saved saved;

    @BeforeEach
    void open(@TempDir Path folder) {
        saved = new Saved(folder);
    }

    @Test
    void theDigestFollowsTheAudioAndNotWhereOrHowItWasSaved() {
        Path first = saved.wav("one/audio/a.mp3", 4);
        Path silence = saved.wav("one/b.wav", 8);
        saved.text("one/transcripts.tsv", "file\ttext\naudio/a.mp3\tYes, sir\nb.wav\t\n");
        saved.wav("two/audio/a.mp3", 4);
        saved.wav("two/b.wav", 8);
        saved.text("two/Transcripts.CSV", "Clips\r\nTEXT;File\r\nYes, sir;audio\\a.mp3\r\n;./b.wav\r\n");

        DataSet<Clip> one = saved.sets().clips(saved.folder().resolve("one"));

        assertThat(one.items())
                .containsExactly(
                        new Clip("audio/a.mp3", new Media(first, "audio/wav"), "Yes, sir"),
                        new Clip("b.wav", new Media(silence, "audio/wav"), ""));
        assertThat(saved.sets().clips(saved.folder().resolve("two")).digest()).isEqualTo(one.digest());
        saved.wav("two/b.wav", 9);
        assertThat(saved.sets().clips(saved.folder().resolve("two")).digest()).isNotEqualTo(one.digest());
    }

    @Test
    void anIdHasNoAbsolutePath() {
        Path table = saved.text("set/list.csv", "file,text\n" + saved.wav("elsewhere/a.wav", 4) + ",Hi\n");

        assertThat(saved.sets().clips(table).items()).extracting(Clip::id).containsExactly("a.wav");
    }

    @Test
    void aFaultIsNamedWithItsLine() {
        saved.wav("a.wav", 4);
        saved.text("words.wav", "Not sound.");
        saved.text("empty.wav", "");
        saved.text("lfs.wav", "version https://git-lfs.github.com/spec/v1\n");

        assertRefused(() -> saved.sets().clips(saved.folder()), "has no transcripts.tsv");
        assertRefused(
                () -> clips("file\ttext\na.wav\tx\n\nb.wav\ty\n"), "transcripts.tsv, line 4", "no audio file b.wav");
        assertRefused(() -> clips("file\ttext\na.wav\tx\n./a.wav\ty\n"), "line 3", "also that of line 2");
        assertRefused(() -> clips("file\ttext\nwords.wav\tx\n"), "line 2", "text/plain, not audio");
        assertRefused(() -> clips("file\ttext\nempty.wav\tx\n"), "line 2", "empty.wav is empty");
        assertRefused(() -> clips("file\ttext\nlfs.wav\tx\n"), "line 2", "git lfs pull");
        assertRefused(() -> clips("file\twords\na.wav\tx\n"), "line 1", "no column 'text', only file, words");
        assertRefused(() -> clips("a.wav\tx\n"), "line 1", "a column 'file'");
    }

    @Test
    void recordingsNeedNoTranscripts() {
        Path second = saved.wav("b", 4);
        saved.wav("a.wav", 8);
        saved.wav("._a.wav", 8);
        saved.text("README.md", "Two clips.");

        assertThat(saved.sets().recordings(saved.folder()).items())
                .extracting(Clip::id)
                .containsExactly("a.wav", "b");
        assertThat(saved.sets().recordings(second).items())
                .containsExactly(new Clip("b", new Media(second, "audio/wav"), ""));
        assertThat(saved.sets().recordings(saved.text("list.csv", "file\nb\n")).items())
                .extracting(Clip::id)
                .containsExactly("b");
        saved.text("c.wav", "");
        assertRefused(() -> saved.sets().recordings(saved.folder()), "c.wav is empty");
    }

    @Test
    void recordingsAreToldFromSentences() {
        saved.wav("seed/p.wav", 4);

        assertThat(DataSets.holdsRecordings(saved.wav("clips/a.wav", 4))).isTrue();
        assertThat(DataSets.holdsRecordings(saved.folder().resolve("clips"))).isTrue();
        assertThat(DataSets.holdsRecordings(saved.text("list.csv", "File;Text\na.wav;Hi")))
                .isTrue();
        assertThat(DataSets.holdsRecordings(saved.text("texts.csv", "id,text\n1,Hi")))
                .isFalse();
        assertThat(DataSets.holdsRecordings(saved.text("words.txt", "rasp\nfile\n")))
                .isFalse();
        assertThat(DataSets.holdsRecordings(
                        saved.text("seed/meta.lst", "a|x|p.wav|Hi").getParent()))
                .isFalse();
    }

    @Test
    void thePublicClipsAreReadWhole() {
        assertThat(saved.sets().clips(Fixtures.data("speech")).items())
                .extracting(Clip::text)
                .containsExactlyElementsOf(Fixtures.table("speech/transcripts.tsv").stream()
                        .map(row -> row.get("text"))
                        .toList());
    }

    private void clips(String table) {
        saved.sets().clips(saved.text("transcripts.tsv", table));
    }
}
