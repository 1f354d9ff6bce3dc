package dev.antiphon.talker.qwen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** What the qwen-tts package made of a tiny checkpoint, as {@code scripts/references/qwen_tts_talker.py} stored it. */
enum Reference {
    /** As 0.6B. */
    EQUAL_WIDTHS(Fixtures.tinyQwenTts()),
    /** As 1.7B. */
    WIDER_TALKER(Fixtures.root().resolve("talker-service/src/test/resources/qwen-tts-wide"));

    static final int FRAMES = 50;

    private static final ModelFiles STORED = ModelStore.fromEnvironment()
            .open(Fixtures.root()
                    .resolve("talker-service/src/test/resources/qwen-tts-reference")
                    .toString());

    private final String folder;

    Reference(Path folder) {
        this.folder = folder.toString();
    }

    /**
     * @param codes how many were drawn after the same codes as the reference's, and so had their logits compared
     * @param stops how many of the stop's logits were compared, since it was not masked
     */
    record Agreement(double worstLogit, int codes, int stops) {}

    Path folder() {
        return Path.of(folder);
    }

    JsonNode turns() {
        return STORED.json("turns.json").path(folder().getFileName().toString());
    }

    Rig.Turn start(Rig rig, int index) {
        JsonNode turn = turns().path(index);
        return rig.turn(turn.path("speaker").asString(), turn.path("language").asString(), 0)
                .saying(turn.path("text").asString());
    }

    float[] values(int turn, String name) {
        try (Checkpoint stored = Checkpoint.open(STORED)) {
            return stored.matrix(folder().getFileName() + "." + turn + "." + name)
                    .toArray();
        }
    }

    /** Of the first turn. */
    List<List<Integer>> codes(int codebooks) {
        float[] all = values(0, "codes");
        return IntStream.range(0, FRAMES)
                .mapToObj(frame -> IntStream.range(0, codebooks)
                        .mapToObj(codebook -> (int) all[frame * codebooks + codebook])
                        .toList())
                .toList();
    }

    static float[] promptEmbeddings(Rig rig, Utterance utterance) {
        Cells cells = new Cells(rig.config);
        int[] host = new int[utterance.length() * cells.width()];
        for (int position = 0; position < utterance.length(); position++) {
            cells.put(host, position, utterance, 0, position);
            cells.putCodes(host, position, utterance.codes(position));
        }
        Tensor positions = rig.backend.ints(utterance.length(), cells.width());
        rig.backend.write(host, positions);
        return read(rig, rig.model.embed(positions));
    }

    /**
     * Runs {@code copies} of the first turn a frame at a time, going on from the reference's codes whatever was drawn.
     * Within a frame, logits are compared up to the first code that differs.
     */
    Agreement follow(Rig rig, int copies) {
        IntStream.range(0, copies).forEach(_ -> start(rig, 0));
        float[] expected = values(0, "logits");
        int width = rig.model.logits.cols();
        double worst = 0;
        int compared = 0;
        int stops = 0;
        List<List<Integer>> frames = codes(rig.config.codebooks());
        for (int frame = 0; frame < FRAMES; frame++) {
            int[] codes = frames.get(frame).stream().mapToInt(Integer::intValue).toArray();
            List<Piece<Utterance>> step = rig.scheduler.schedule();
            assertThat(step).hasSize(copies).allMatch(Piece::isLast);
            int differs = Arrays.mismatch(rig.runner.run(step).getLast().getFirst(), codes);
            int codebooks = differs < 0 ? codes.length : differs + 1;
            float[] logits = read(rig, rig.model.logits.rowRange(copies - 1, 1));
            for (int i = 0; i < codebooks * rig.config.codes() + 1; i++) {
                if (i != rig.config.stopToken() || logits[i] != Float.NEGATIVE_INFINITY) {
                    worst = Math.max(worst, Math.abs(logits[i] - expected[frame * width + i]));
                    stops += i == rig.config.stopToken() ? 1 : 0;
                }
            }
            compared += codebooks;
            List<List<int[]>> forced = new ArrayList<>();
            step.forEach(_ -> forced.add(List.of(codes)));
            rig.scheduler.complete(step, forced);
        }
        return new Agreement(worst, compared, stops);
    }

    private static float[] read(Rig rig, Tensor tensor) {
        float[] values = new float[(int) tensor.size()];
        rig.backend.read(tensor, values);
        return values;
    }
}
