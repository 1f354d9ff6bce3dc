package dev.antiphon.gateway.turn;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A turn's way to the stages. No method waits. A link delivers one signal, from any thread, and no other until it is
 * resumed; its last is {@link Signal.Closed} or {@link Signal.Failed}.
 */
public interface Stages {
    /** One try at a turn. */
    record AttemptId(String turn, String attempt) {}

    /** A message with all its speech turned into text. */
    record Line(String role, String text, List<Shown> shown, List<Task.ToolCall> calls, String callId) {}

    /** Its offset counts the code points of the line's text before it. */
    record Shown(int offset, Task.Sight sight) {}

    /**
     * A stage's deadline and its pacing.
     *
     * @param bufferedMs what the listener holds and has not played; empty when nobody is playing it yet
     * @param limitMs how much audio a stage may have made in all; empty for no limit
     */
    record Credit(OptionalInt bufferedMs, OptionalInt limitMs) {}

    /** Its revision is empty unless it came from the hub. */
    record Model(String name, String revision) {}

    interface Link {
        void resume();

        /** Does nothing to a stream that has ended. */
        void cancel();

        /** Cancels a stream that has fallen silent. Its replica counts as lost until it answers again. */
        default void lost() {
            cancel();
        }

        /** The address of the replica in use, or of the last that was. */
        default Optional<String> replica() {
            return Optional.empty();
        }

        /** That of the replica which has answered, as far as it is known. */
        default Optional<Model> model() {
            return Optional.empty();
        }
    }

    interface PacedLink extends Link {
        void credit(Credit credit);
    }

    interface DecoderLink extends PacedLink {
        void send(Signal.Frames frames);

        /** Whether frames are waiting for the stage to take them. */
        boolean isBackedUp();

        /** After the last frames. */
        void finish();

        /**
         * The same stream at a replica that it has not lost, or empty if none is up. The batches that the bookmark
         * names must be sent again; without one, all of them.
         */
        Optional<DecoderLink> elsewhere(Signal.@Nullable Bookmark bookmark, Credit credit, Consumer<Signal> signals);
    }

    /** A live recording, to which somebody awaits a reply, goes ahead of others. */
    Link transcribe(AttemptId id, Task.Recording recording, boolean live, Consumer<Signal> signals);

    /** It gives {@link Passage}s before the transcript. */
    Link transcribe(AttemptId id, Upload upload, Consumer<Signal> signals);

    /** The lines stand for the reply's messages. The text is handed over to the lane, if it is to be spoken. */
    Link generate(AttemptId id, List<Line> lines, Task.Reply reply, OptionalInt lane, Consumer<Signal> signals);

    Link decide(AttemptId id, List<Line> lines, Task.Decide decision, Consumer<Signal> signals);

    VoiceCatalogue voices();

    /** When the whole text is known already, the talker need not start early at a clause. */
    PacedLink speak(AttemptId id, Task.Voicing voicing, boolean wholeText, Credit credit, Consumer<Signal> signals);

    DecoderLink decode(AttemptId id, String codec, Credit credit, Consumer<Signal> signals);
}
