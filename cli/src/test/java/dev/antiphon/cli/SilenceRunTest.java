package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.talker.drain.SilenceTable;
import dev.antiphon.testing.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SilenceRunTest {
    private static final int FRAME_SAMPLES = 1920;

    private final SilenceRun run = new SilenceRun();

    @Test
    void itWritesATableThatATalkerLoads(@TempDir Path folder) throws IOException {
        run.add(speech("c", 0, 0, 0, 50, 30, 50));
        run.add(speech("c"));
        run.add(speech("c", 3, 50, 30, 30, 3, 3));

        assertThat(run.save(folder).madeTable()).isTrue();
        assertThat(SilenceTable.read(folder.resolve("silence.json"), "c"))
                .isEqualTo(new SilenceTable("c", Set.of(50), Set.of(30, 50)));
        JsonNode result = Json.MAPPER.readTree(folder.resolve("result.json"));
        Schemas.assertValid("silence", result.toString());
        Schemas.assertValid("silence-table", Files.readString(folder.resolve("silence.json")));
        assertThat(result.path("frames").intValue()).isEqualTo(12);
        assertThat(result.path("turns_without_speech").intValue()).isOne();
        assertThat(result.at("/ids/30/quiet").intValue()).isEqualTo(3);
    }

    @Test
    void speechWithoutSilenceGivesAResultAndNoTable(@TempDir Path folder) throws IOException {
        run.add(speech("c", 0, 0, 0, 3));

        assertThat(run.save(folder).madeTable()).isFalse();
        assertThat(folder.toFile().list()).containsExactly("result.json");
    }

    @Test
    void speechThatCannotBeMeasuredIsRefused() {
        run.add(speech("c", 0));

        assertThatThrownBy(() -> run.add(speech("d", 0))).hasMessageContaining("two codecs, c and d");
        assertThatThrownBy(() -> run.add(speech("c", 0).putNull("codec_ids"))).hasMessageContaining("no codec ids");
        assertThatThrownBy(() -> run.add(speech("c", 0, 0).put("audio", new byte[2 * FRAME_SAMPLES])))
                .hasMessageContaining("1920 samples for 2 frames");
    }

    /** Each id decodes to a level so many dB below half of full scale. */
    private static ObjectNode speech(String codec, int... ids) {
        float[] samples = new float[ids.length * FRAME_SAMPLES];
        for (int i = 0; i < ids.length; i++) {
            Arrays.fill(samples, i * FRAME_SAMPLES, (i + 1) * FRAME_SAMPLES, (float) Math.pow(10, -ids[i] / 20.0) / 2);
        }
        ObjectNode speech = Json.object().put("audio", Pcm16.toBytes(samples));
        ObjectNode codes = speech.putObject("codec_ids").put("codec", codec).put("frame_ms", 80);
        IntStream.of(ids).forEach(codes.putArray("first_codebook")::add);
        return speech;
    }
}
