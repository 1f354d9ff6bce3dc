package dev.antiphon.gateway.turn;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a stage tells a turn. */
public sealed interface Signal {
    /** A heartbeat. */
    record Alive() implements Signal {}

    record Heard(String text, String language) implements Signal {}

    record HeardPart(Passage passage) implements Signal {}

    record Text(String text) implements Signal {}

    /** It comes before the text that the token starts in. */
    record Weighed(TokenLogprobs logprobs) implements Signal {}

    record Answered(TurnEvent.Answer answer) implements Signal {}

    record Called(Task.ToolCall call) implements Signal {}

    /**
     * The thinker's last word. A reply is cut short when it meets its limit of tokens.
     *
     * @param reusedTokens those of the prompt that came from the prefix cache
     * @param droppedMessages how many, after the leading system messages, did not fit the context
     * @param summary null from a remote thinker
     */
    record Finished(
            boolean cutShort,
            int promptTokens,
            int generatedTokens,
            int reusedTokens,
            int droppedMessages,
            @Nullable Summary summary)
            implements Signal {}

    /**
     * The talker's first word.
     *
     * @param seed null from a talker of an older build
     * @param resumed how many of a lost replica's batches it goes on from
     */
    record Accepted(
            int lane,
            String codec,
            String voice,
            String language,
            @Nullable Long seed,
            int resumed) implements Signal {
        public Accepted(int lane, String codec, String voice, String language) {
            this(lane, codec, voice, language, null, 0);
        }
    }

    /** A batch on its way from the talker to codec2wav. Only they look inside. */
    non-sealed interface Frames extends Signal {
        int count();

        /** In order, and ending with the batch's own end. */
        List<Mark> marks();

        List<WordFrames> words();

        /** As it is heard. */
        double frameMs();

        /** Of the silence after the last frame. */
        int pauseMs();

        /** As little of it as another talker needs to go on. */
        default Frames outline() {
            return this;
        }

        /** Present for codec ids, whose marks say only what text the talker has read, and which have no words. */
        default Optional<Codes> codes() {
            return Optional.empty();
        }
    }

    /** The talker's last word. */
    record Stopped(Stop stop) implements Signal {}

    /** Half-open ranges: of the turn's code points, and of the batch's frames. */
    record WordFrames(int textStart, int textEnd, int startFrame, int endFrame) {}

    /** The turn's first {@code codePoints} are voiced once {@code frames} of the batch are. */
    record Mark(int frames, int codePoints) {}

    /** Audio at the codec's rate. The frames done are those of the whole stream, with this piece. */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Sound(
            byte[] pcm,
            int sampleRate,
            int framesDone,
            @Nullable Bookmark bookmark) implements Signal {
        public Sound(byte[] pcm, int sampleRate, int framesDone) {
            this(pcm, sampleRate, framesDone, null);
        }
    }

    /** How another codec2wav goes on from the end of a sound. Only they look inside. */
    interface Bookmark {
        /** The first of the turn's batches that it would need again, counted from 0. */
        int firstBatch();
    }

    /** The stream has completed. */
    record Closed() implements Signal {}

    record Failed(Failure failure) implements Signal {}
}
