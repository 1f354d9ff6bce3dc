package dev.antiphon.codec2wav;

import dev.antiphon.codec2wav.stream.Bookmark;
import dev.antiphon.codec2wav.stream.Playout;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.VoiceDescription;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** What a replica has loaded: Piper's vocoders, or Qwen3-TTS's codec. */
interface Decoders extends AutoCloseable {
    /** One {@code Decode} call. */
    interface Stream extends AutoCloseable {
        /** Throws a status of INVALID_ARGUMENT for frames that it cannot decode. */
        void decode(FrameBatch batch, float tempo) throws InterruptedException, TimeoutException;

        /** After the last batch. */
        default void finish() throws InterruptedException, TimeoutException {}

        @Override
        default void close() {}
    }

    Description.Model model();

    /** Each with its name, codec and sample rate. */
    List<VoiceDescription> voices();

    /** By snake_case name. Any thread may ask. */
    Map<String, Long> counters();

    /** {@code codec} is that of one of the voices. */
    Stream open(String codec, Bookmark start, Pacing pacing, Playout.Listener listener);

    @Override
    void close();
}
