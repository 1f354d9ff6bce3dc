package dev.antiphon.talker.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.engine.cpu.CpuDevice;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The talker in float32, against the qwen-tts package. */
class ReferenceTest {
    /** With a language and without, and with a speaker whose dialect stands in for one. */
    @ParameterizedTest
    @EnumSource
    void tokensAndPromptsAreTheSame(Reference reference) {
        assertThat(reference.turns()).hasSizeGreaterThan(1);
        try (Rig rig = new Rig(new CpuDevice(), reference.folder(), new Rig.Setup(true, 1, 1))) {
            for (int i = 0; i < reference.turns().size(); i++) {
                Rig.Turn turn = reference.start(rig, i);

                assertThat(IntStream.range(0, turn.script.size()).map(turn.script::token))
                        .isEqualTo(reference
                                .turns()
                                .path(i)
                                .path("tokens")
                                .valueStream()
                                .map(JsonNode::asInt)
                                .toList());
                assertThat(Reference.promptEmbeddings(rig, turn.utterance))
                        .containsExactly(reference.values(i, "prompt"), within(1e-5f));
            }
        }
    }

    /** They reach about 8. */
    @ParameterizedTest
    @EnumSource
    void logitsAreTheSameForFiftyFrames(Reference reference) {
        try (Rig rig = new Rig(new CpuDevice(), reference.folder(), new Rig.Setup(true, 3, 1))) {
            Reference.Agreement agreement = reference.follow(rig, 3);

            assertThat(agreement.worstLogit()).isLessThan(1e-4);
            assertThat(agreement.codes()).isEqualTo(Reference.FRAMES * rig.config.codebooks());
            assertThat(agreement.stops()).isPositive();
        }
    }

    @ParameterizedTest
    @EnumSource
    void greedyCodesAreTheSameForFiftyFrames(Reference reference) {
        try (Rig rig = new Rig(new CpuDevice(), reference.folder(), new Rig.Setup(true, 1, 8))) {
            Rig.Turn turn = reference.start(rig, 0);
            rig.run();

            assertThat(turn.frames.subList(0, Reference.FRAMES)).isEqualTo(reference.codes(rig.config.codebooks()));
        }
    }
}
