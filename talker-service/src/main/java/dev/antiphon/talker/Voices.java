package dev.antiphon.talker;

import dev.antiphon.stage.Description;
import dev.antiphon.stage.grpc.Call;
import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakOpen;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.TextSpan;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** The model that a talker has loaded, in the terms of {@code Speak}. */
interface Voices extends AutoCloseable {
    /** A turn that has opened, with the talker's defaults filled in. */
    record Request(SpeakOpen open, float speed, long seed, Lexicon lexicon, Call<SpeakRequest, SpeakEvent> call) {
        /** Where the spans of a lost replica's batches end; 0 for a new turn. */
        int resumesAt() {
            return open.getResumeCount() == 0
                    ? 0
                    : open.getResumeList().getLast().getSpan().getEnd();
        }
    }

    /** A turn that a voice has taken. {@code accepted} describes the voice; the endpoint adds the rest. */
    record Turn(SpeakAccepted accepted, Speaking speaking) {}

    @FunctionalInterface
    interface Speaking {
        /** Sends the frames of all the text, and then how the speech stopped. */
        void speak(TurnText text) throws InterruptedException, TimeoutException;
    }

    /**
     * Empty if there is no such voice.
     *
     * @throws IllegalArgumentException if the voice cannot speak as it is asked to
     */
    Optional<Turn> open(Request request);

    /** With commas between them. */
    String names();

    /** Warms the voices up, if loading did not. */
    Description describe() throws InterruptedException, TimeoutException;

    @Override
    void close();

    static TextSpan span(int start, int end) {
        return TextSpan.newBuilder().setStart(start).setEnd(end).build();
    }
}
