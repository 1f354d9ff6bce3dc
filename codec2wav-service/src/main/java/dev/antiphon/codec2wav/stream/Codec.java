package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.vocoder.HifiGan;
import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.PiperVoice;

/**
 * The frames that a replica decodes, and the audio that they make.
 *
 * @param speakerWidth 0 for a voice with one speaker
 */
public record Codec(String name, int channels, int speakerWidth, int sampleRate) {
    public static Codec of(PiperVoice voice, OnnxGraph graph, HifiGan layers) {
        PiperCut cut = PiperCut.of(graph);
        return new Codec(voice.codec(cut), cut.channels(), layers.speakerWidth(), voice.sampleRate());
    }

    /** Checks frames that came from outside. Throws {@link IllegalArgumentException} with what is wrong with them. */
    public PhraseFrames frames(long count, float[] values, float[] speaker) {
        if (values.length != count * channels) {
            throw new IllegalArgumentException("%d frames of %d channels are %d values, but the batch has %d"
                    .formatted(count, channels, count * channels, values.length));
        }
        if (count > 0 && speaker.length != speakerWidth) {
            throw new IllegalArgumentException(
                    "the speaker's embedding must have " + speakerWidth + " values, but has " + speaker.length);
        }
        return new PhraseFrames((int) count, values, speaker);
    }
}
