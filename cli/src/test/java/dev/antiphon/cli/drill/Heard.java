package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.Arrivals;
import dev.antiphon.eval.client.Reply;
import dev.antiphon.testing.Wait;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** One reply as its listener has it so far, by any of the routes that stream. Thread-safe. */
final class Heard {
    /** In seconds of audio. */
    record Word(String text, double start, double end) {}

    private final Arrivals arrivals = new Arrivals();
    private final List<Word> words = new ArrayList<>();
    private final CompletableFuture<Void> firstText = new CompletableFuture<>();
    private final CompletableFuture<Void> firstAudio = new CompletableFuture<>();
    private final CompletableFuture<String> ending = new CompletableFuture<>();
    private final double askedAt = Arrivals.now();
    private volatile Runnable hangUp = () -> {};
    private String turnId = "";
    private double endedAt;

    synchronized void accept(JsonNode event) {
        if (ending.isDone()) {
            return;
        }
        switch (event.path("type").asString("")) {
            case "speech.audio.delta" -> audio(event.path("audio"));
            case "response.output_audio.delta" -> audio(event.path("delta"));
            case "response.output_audio_transcript.delta" -> text(event.path("delta"));
            case "speech.audio.words" ->
                event.path("words")
                        .forEach(word -> words.add(new Word(
                                word.path("word").asString(),
                                word.path("start").asDouble(),
                                word.path("end").asDouble())));
            case "speech.audio.done" -> end("");
            case "response.done" -> {
                JsonNode response = event.path("response");
                turnId = response.path("id").asString();
                end(response.path("status").asString().matches("completed|incomplete") ? "" : response.toString());
            }
            default -> {
                JsonNode delta = event.at("/choices/0/delta");
                text(delta.path("content"));
                text(delta.at("/audio/transcript"));
                audio(delta.at("/audio/data"));
                if (event.has("error")) {
                    end(event.toString());
                }
            }
        }
    }

    /** The first ending counts. The problem is empty for a whole reply. */
    synchronized void end(String problem) {
        if (!ending.isDone()) {
            endedAt = Arrivals.now();
            ending.complete(problem);
        }
    }

    synchronized void name(String id) {
        turnId = id;
    }

    void onDrop(Runnable action) {
        hangUp = action;
    }

    /** Breaks the connection, with no goodbye. */
    void drop() {
        end("dropped");
        hangUp.run();
    }

    /** Or the end, if that comes first. */
    Heard awaitText() throws Exception {
        CompletableFuture.anyOf(firstText, ending).get(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        return this;
    }

    /** Or the end, if that comes first. */
    Heard awaitAudio() throws Exception {
        CompletableFuture.anyOf(firstAudio, ending).get(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        return this;
    }

    boolean hasEnded() {
        return ending.isDone();
    }

    boolean isWhole() {
        return "".equals(ending.getNow(null));
    }

    /** Waits for the end. Empty if the reply is whole; a refusal begins with its status. */
    String problem() throws Exception {
        return ending.get(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    /** Waits for the end, which must be a good one. */
    Reply whole() throws Exception {
        assertThat(problem()).as("what went wrong with the reply").isEmpty();
        return soFar();
    }

    synchronized Reply soFar() {
        return arrivals.finish(turnId, askedAt, Arrivals.now(), null);
    }

    synchronized List<Word> words() {
        return List.copyOf(words);
    }

    /** From the request to its end. */
    synchronized double tookMs() {
        return endedAt - askedAt;
    }

    private void text(JsonNode piece) {
        if (!piece.stringValue("").isEmpty()) {
            arrivals.text(piece.stringValue(), Arrivals.now());
            firstText.complete(null);
        }
    }

    private void audio(JsonNode base64) {
        if (!base64.stringValue("").isEmpty()) {
            arrivals.audio(Base64.getDecoder().decode(base64.stringValue()), Arrivals.now());
            firstAudio.complete(null);
        }
    }
}
