package dev.antiphon.gateway.turn;

import dev.antiphon.stage.flow.Priority;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A turn's way to the stages. No method waits. A link delivers one signal, from any thread, and no other until it is
 * resumed; its last is {@link Signal.Closed} or {@link Signal.Failed}.
 */
public interface Stages {
    /**
     * One try at a turn.
     *
     * @param lost the addresses of the replicas that the turn has just lost, which its streams avoid
     */
    record AttemptId(String turn, String attempt, Set<String> lost, Priority priority) {
        public AttemptId(String turn, String attempt) {
            this(turn, attempt, Set.of(), Priority.NEW);
        }

        public boolean isTakeover() {
            return !lost.isEmpty();
        }
    }

    /** A replica. One that is not up may just have started. */
    record Peer(String address, boolean up) {}

    /**
     * What a talker is opened for.
     *
     * @param wholeText whether all the text is known already, so that it need not start early at a clause
     * @param taken the {@link Signal.Frames#outline}s of a lost replica's batches, which it goes on from
     */
    record Speech(Task.Voicing voicing, boolean wholeText, List<Signal.Frames> taken) {}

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
    }

    /** A live recording, to which somebody awaits a reply, goes ahead of others. */
    Link transcribe(AttemptId id, Task.Recording recording, boolean live, Consumer<Signal> signals);

    /** It gives {@link Passage}s before the transcript. A takeover rewinds the upload. */
    Link transcribe(AttemptId id, Upload upload, Consumer<Signal> signals);

    /** The lines stand for the reply's messages. The text is handed over to the lane, if it is to be spoken. */
    Link generate(AttemptId id, List<Line> lines, Task.Reply reply, OptionalInt lane, Consumer<Signal> signals);

    Link decide(AttemptId id, List<Line> lines, Task.Decide decision, Consumer<Signal> signals);

    VoiceCatalogue voices();

    /** Whether listeners are waiting for a place at some stage. */
    boolean isCrowded();

    PacedLink speak(AttemptId id, Speech speech, Credit credit, Consumer<Signal> signals);

    /** To go on from a bookmark, the batches that it names must be sent again. */
    DecoderLink decode(
            AttemptId id, String codec, Signal.@Nullable Bookmark bookmark, Credit credit, Consumer<Signal> signals);

    /** The replicas that a stream could open at. {@code need} is a talker's voice or a codec2wav's codec. */
    List<Peer> peers(Stage stage, String need);
}
