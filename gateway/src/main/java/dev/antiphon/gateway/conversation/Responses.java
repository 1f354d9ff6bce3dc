package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The assistant's side: which responses are running, and when the next one begins unasked. */
final class Responses {
    private static final int MAX_OUT_OF_BAND = 4;

    private final Parts parts;
    private final Transcriber transcriber;
    private final Guess guess;
    private final Prefill prefill;
    private final List<Response> active = new ArrayList<>();

    /** The latest speech that no response has taken up. */
    private @Nullable Hearing question;
    /** Turns that have ended and call for a response, unless none of them holds a word. */
    private final List<Hearing> unanswered = new ArrayList<>();
    /** The conversation's last response, which may be playing long after it is done. */
    private @Nullable Response latest;
    /** Speech cut it off. If that was only a cough and none of it was heard, its request is owed. */
    private @Nullable Response cutOff;
    /** The user is speaking, and is not to be spoken over. */
    private boolean hushed;

    Responses(Parts parts, Transcriber transcriber) {
        this.parts = parts;
        this.transcriber = transcriber;
        guess = new Guess(parts);
        prefill = new Prefill(parts);
    }

    boolean isIdle() {
        return active.isEmpty() && unanswered.isEmpty();
    }

    /** The items that responses hold in place of the history. */
    Stream<Item> inputs() {
        return Stream.concat(active.stream(), Stream.of(latest, cutOff).filter(Objects::nonNull))
                .flatMap(response -> Stream.ofNullable(response.request().input()))
                .flatMap(List::stream);
    }

    void heard(Hearing hearing, boolean callsForResponse) {
        active.stream().filter(this::isHeld).toList().forEach(this::interrupt);
        question = hearing;
        if (callsForResponse) {
            unanswered.removeIf(earlier -> earlier.isOver() && !isWorthAnswering(earlier));
            unanswered.add(hearing);
        } else if (unanswered.isEmpty()) {
            cutOff = null;
        }
    }

    /** Something else has followed the speech, so the next response is not timed from it. */
    void forgetQuestion() {
        question = null;
    }

    /** The item has left the history. */
    void forget(Item item) {
        item.hearings().forEach(hearing -> {
            unanswered.remove(hearing);
            question = hearing.equals(question) ? null : question;
        });
    }

    void create(ResponseRequest request) {
        long rivals = active.stream()
                .filter(other -> other.request().outOfBand() == request.outOfBand())
                .count();
        if (rivals >= (request.outOfBand() ? MAX_OUT_OF_BAND : 1)) {
            throw new Refusal(
                    "conversation_already_has_active_response",
                    null,
                    "Conversation already has an active response in progress; wait for response.done, or cancel it");
        }
        if (request.input() != null) {
            // An item may be referred to any number of times, and its pictures are sent for each.
            if (!History.fits(request.input().stream().flatMap(Item::images).toList(), 1)) {
                throw new Refusal(
                        "request_too_large",
                        "response.input",
                        "the input shows more than " + Image.MAX_COUNT + " pictures or " + (Image.MAX_BYTES >> 20)
                                + " MiB of them, counting each reference");
            }
            request.input().stream()
                    .flatMap(Item::hearings)
                    .filter(hearing -> hearing.item == null)
                    .forEach(transcriber::submit);
        }
        begin(request);
    }

    /** Null means the conversation's own response. */
    void cancel(@Nullable String id) {
        end(
                active.stream()
                        .filter(response -> id == null
                                ? !response.request().outOfBand()
                                : response.id().equals(id))
                        .findFirst()
                        .orElseThrow(() -> new Refusal(
                                "response_cancel_not_active", null, "Cancellation failed: no active response found")),
                Verdict.Status.CANCELLED);
    }

    void cancelWriterOf(Item item) {
        active.stream()
                .filter(response -> response.output().contains(item))
                .findFirst()
                .ifPresent(response -> end(response, Verdict.Status.CANCELLED));
    }

    /** Only text on the side goes on while the user speaks. */
    void interrupt() {
        for (Response response : List.copyOf(active)) {
            if (!response.request().outOfBand() || response.isSpoken()) {
                interrupt(response);
            }
        }
        if (latest != null && latest.output().stream().anyMatch(parts.playback()::isPlaying)) {
            noteCutOff(latest);
        }
        parts.playback().interrupt();
    }

    /** Whether spoken responses must wait. Those still waiting when the user's turn ends are interrupted by it. */
    void hush(boolean userIsSpeaking) {
        hushed = userIsSpeaking;
    }

    boolean isHolding() {
        return active.stream().anyMatch(this::isHeld);
    }

    /** Starts whatever can start. The hearing is that of the present pause. */
    void advance(@Nullable ReplyOptions options, boolean userHasFloor, @Nullable Hearing paused) {
        active.removeIf(Response::hasEnded);
        if (options != null
                && !userHasFloor
                && !isReplying()
                && !unanswered.isEmpty()
                && unanswered.stream().allMatch(Hearing::isOver)) {
            Optional<ResponseRequest> due = unanswered.stream().anyMatch(Responses::isWorthAnswering)
                    ? Optional.of(ResponseRequest.plain(options))
                    : owed();
            unanswered.clear();
            cutOff = null;
            due.ifPresent(this::begin);
        }
        for (Response response : List.copyOf(active)) {
            if (!isHeld(response)) {
                prefill.stop();
                response.startIfReady(
                        task -> response.request().outOfBand() ? Optional.empty() : guess.take(response.id(), task));
            }
        }
        active.removeIf(Response::hasEnded);
        lookAhead(options, userHasFloor ? paused : question);
    }

    void close(Failure cause) {
        guess.discard();
        prefill.stop();
        active.forEach(response -> response.fail(cause));
        active.clear();
    }

    private void begin(ResponseRequest request) {
        boolean leavesGuess =
                request.outOfBand() || (hushed && request.options().voicing() != null);
        String id = leavesGuess ? Response.newId() : guess.claimId().orElseGet(Response::newId);
        Response response = new Response(id, request, request.answersHistory() ? question : null, parts);
        if (request.answersHistory()) {
            unanswered.clear();
            cutOff = null;
        } else if (!request.outOfBand() && request.input() != null) {
            request.input().stream().flatMap(Item::hearings).forEach(unanswered::remove);
        }
        if (!request.outOfBand()) {
            latest = response;
            question = unanswered.contains(question) ? question : null;
        }
        active.add(response);
        parts.caller().responseCreated(response);
    }

    private void interrupt(Response response) {
        end(response, Verdict.Status.INTERRUPTED);
        if (!response.request().outOfBand()) {
            noteCutOff(response);
        }
    }

    /** A filler does not take the place of an answer that is owed. */
    private void noteCutOff(Response response) {
        if (response.request().answersHistory()
                || owed().filter(ResponseRequest::answersHistory).isEmpty()) {
            cutOff = response;
        }
    }

    /** Asked as late as possible, since the client's truncation has the last word on what was heard. */
    private Optional<ResponseRequest> owed() {
        return Optional.ofNullable(cutOff)
                .filter(response -> !response.wasHeard())
                .map(Response::request);
    }

    private boolean isHeld(Response response) {
        return hushed && response.isSpoken() && response.isWaiting();
    }

    private void lookAhead(@Nullable ReplyOptions options, @Nullable Hearing speech) {
        // A response that is held will have given way by the time the guess is wanted.
        boolean free = active.stream().allMatch(response -> response.request().outOfBand() || isHeld(response));
        if (options != null
                && speech != null
                && speech.early
                && !speech.shed
                && !speech.words().isEmpty()
                && free) {
            if (!speech.guessedAt) {
                prefill.stop();
            }
            guess.follow(speech, options);
        } else {
            guess.discard();
        }
        if (options != null && active.isEmpty() && transcriber.isIdle() && !guess.isRunning()) {
            prefill.schedule(options);
        } else {
            prefill.postpone();
        }
    }

    private boolean isReplying() {
        return active.stream().anyMatch(response -> !response.request().outOfBand());
    }

    private void end(Response response, Verdict.Status status) {
        active.remove(response);
        response.cancel(status);
    }

    /** A failure is, since the client learns of it from the response. */
    private static boolean isWorthAnswering(Hearing hearing) {
        return !hearing.words().isEmpty() || hearing.failure() != null;
    }
}
