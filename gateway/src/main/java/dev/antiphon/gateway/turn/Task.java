package dev.antiphon.gateway.turn;

import dev.antiphon.audio.Pcm16;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a turn is asked to do. */
public sealed interface Task {
    /** Null when nothing is spoken. */
    default @Nullable Voicing voicing() {
        return null;
    }

    /** The same, with a {@link Tenant#cacheSalt} if it is for the thinker. */
    default Task salted(String salt) {
        return switch (this) {
            case Reply it -> new Reply(it.messages, it.sampling, it.tools, it.voicing, it.dialogue, salt);
            case Decide it -> new Decide(it.messages, it.questions, salt);
            default -> this;
        };
    }

    /** Speech to text. */
    record Transcribe(Recording recording) implements Task {}

    /** A file to text, which comes in {@link Passage}s. */
    record TranscribeFile(Upload upload) implements Task {}

    /** Text to speech. */
    record Say(String text, Voicing voicing) implements Task {}

    /** Text to speech, with the text still to come through {@link Turn#dictate}. */
    record Dictate(Voicing voicing) implements Task {}

    /** An answer to messages, in text and perhaps aloud. */
    record Reply(
            List<Message> messages,
            Sampling sampling,
            Tools tools,
            @Nullable Voicing voicing,
            @Nullable Dialogue dialogue,
            String cacheSalt)
            implements Task {
        public Reply(
                List<Message> messages,
                Sampling sampling,
                Tools tools,
                @Nullable Voicing voicing,
                @Nullable Dialogue dialogue) {
            this(messages, sampling, tools, voicing, dialogue, "");
        }

        public Reply(List<Message> messages, Sampling sampling, @Nullable Voicing voicing) {
            this(messages, sampling, Tools.NONE, voicing, null);
        }
    }

    /** Questions about messages, each of which gets a {@link TurnEvent.Answer}. Nothing is written. */
    record Decide(List<Message> messages, List<Question> questions, String cacheSalt) implements Task {
        public Decide(List<Message> messages, List<Question> questions) {
            this(messages, questions, "");
        }
    }

    /** Its options are a choice's, or a score's levels from the lowest up. A predicate has none. */
    record Question(Kind kind, String instructions, List<Option> options) {
        public enum Kind {
            CHOICE,
            PREDICATE,
            SCORE
        }

        public record Option(String label, String description) {}
    }

    /**
     * Makes a reply one of a conversation's: it goes to that conversation's thinker, and never fails for length.
     *
     * @param prefillOnly nothing is written, but the thinker keeps the messages in its prefix cache
     */
    record Dialogue(String id, boolean prefillOnly) {}

    /**
     * What the thinker may call.
     *
     * @param required whether the reply must be a call
     * @param name of the one tool that it must call; empty for any
     * @param singleCall whether the reply ends with its first call
     */
    record Tools(List<Tool> offered, boolean required, String name, boolean singleCall) {
        public static final Tools NONE = new Tools(List.of(), false, "");

        public Tools(List<Tool> offered, boolean required, String name) {
            this(offered, required, name, false);
        }
    }

    /** Its parameters are a JSON Schema, as JSON. */
    record Tool(String name, String description, String parameters) {}

    /** Its arguments are a JSON object, as JSON. The thinker leaves the id empty. */
    record ToolCall(String id, String name, String arguments) {}

    /**
     * Its role is system, user, assistant or tool.
     *
     * @param calls the assistant's, which follow its words
     * @param callId for the role tool: the call whose result this is
     */
    record Message(String role, List<Part> parts, List<ToolCall> calls, String callId) {
        public Message(String role, List<Part> parts) {
            this(role, parts, List.of(), "");
        }
    }

    /** Of a message. */
    sealed interface Part {}

    record Words(String text) implements Part {}

    /**
     * A picture, or the frames sampled from a video.
     *
     * @param frames each a PNG or JPEG file, upright and opaque
     * @param frameTimesMs when each frame of a video is shown; empty for a picture
     * @param lowDetail whether one coarse look at each frame will do
     */
    record Sight(List<byte[]> frames, List<Integer> frameTimesMs, boolean lowDetail) implements Part {
        public long bytes() {
            return frames.stream().mapToLong(frame -> frame.length).sum();
        }
    }

    /**
     * Speech to be transcribed.
     *
     * @param pcm 16-bit little-endian mono at {@link #SAMPLE_RATE}
     * @param language an ISO 639-1 code; empty asks for detection
     * @param prompt text that the speech may follow, which guides spelling
     */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Recording(byte[] pcm, String language, String prompt) implements Part {
        public static final int SAMPLE_RATE = 16_000;

        public Recording(byte[] pcm, String language) {
            this(pcm, language, "");
        }

        Duration length() {
            return Duration.ofSeconds(pcm.length / Pcm16.SAMPLE_BYTES).dividedBy(SAMPLE_RATE);
        }
    }

    /**
     * Null takes the thinker's default.
     *
     * @param stop the reply ends before the first of these texts
     * @param topLogprobs null for no logprobs; otherwise how many alternatives each token has
     */
    record Sampling(
            @Nullable Double temperature,
            @Nullable Double topP,
            @Nullable Long seed,
            @Nullable Long maxTokens,
            List<String> stop,
            Penalties penalties,
            @Nullable Integer topLogprobs) {
        public Sampling(
                @Nullable Double temperature, @Nullable Double topP, @Nullable Long seed, @Nullable Long maxTokens) {
            this(temperature, topP, seed, maxTokens, List.of(), new Penalties(0, 0, Map.of(), false), null);
        }
    }

    /** As OpenAI defines them. The bias is by token id. {@code ignoreEos} bars the tokens that end a reply. */
    record Penalties(float frequency, float presence, Map<Integer, Float> bias, boolean ignoreEos) {}

    /**
     * Null takes the talker's default.
     *
     * @param voice by any name that the {@link VoiceCatalogue} knows
     * @param pronunciations a written word to its respelling
     * @param streamed whether the listener plays the audio as it comes, and so paces the stages; a file does not
     * @param language of the text, as an ISO 639-1 code; empty leaves it to the voice
     */
    record Voicing(
            @Nullable String voice,
            @Nullable Double speed,
            @Nullable Long seed,
            Map<String, String> pronunciations,
            boolean streamed,
            String language) {
        public Voicing(@Nullable String voice, @Nullable Double speed, @Nullable Long seed, boolean streamed) {
            this(voice, speed, seed, Map.of(), streamed, "");
        }

        public Voicing in(String other) {
            return new Voicing(voice, speed, seed, pronunciations, streamed, other);
        }

        /** Null keeps its own. */
        Voicing seeded(@Nullable Long other) {
            return new Voicing(voice, speed, other == null ? seed : other, pronunciations, streamed, language);
        }

        Voicing by(String other) {
            return new Voicing(other, speed, seed, pronunciations, streamed, language);
        }
    }
}
