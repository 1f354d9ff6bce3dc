package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Passage;
import dev.antiphon.gateway.turn.TurnEvent;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import tools.jackson.databind.node.ObjectNode;

/** Writes one chat completion as server-sent events. */
final class ChatStream {
    /** Whole samples and no base64 padding: OpenAI's Node helper joins the strings before it decodes them. */
    private static final int ALIGNMENT = 6;

    /** Half a second. Some clients cannot read a line of 64 KiB. */
    private static final int MAX_CHUNK_BYTES = 24_000;

    private final ChatRequest request;
    private final Completion completion;
    private final OutputStream body;
    /** Audio that waits for more to make up a multiple of {@link #ALIGNMENT}. */
    private byte[] held;

    ChatStream(ChatRequest request, Completion completion, OutputStream body) {
        this.request = request;
        this.completion = completion;
        this.body = body;
        held = request.spoken() && request.wav() ? Wav.streamedHeader(TurnEvent.Sound.SAMPLE_RATE) : new byte[0];
    }

    void write(TurnEvent first, HttpTurn turn) throws IOException {
        send(completion.firstChunk(request.spoken()));
        try {
            TurnEvent event = first;
            while (write(event)) {
                event = turn.next();
            }
        } catch (ApiException e) {
            // The status has gone. OpenAI's clients raise an error when they meet this event.
            send(e.body());
        }
    }

    /** Returns whether more is to come. */
    private boolean write(TurnEvent event) throws IOException {
        switch (event) {
            case Passage _ -> {}
            case TurnEvent.Text text -> text(text.text());
            case TurnEvent.Sound sound -> audio(sound.pcm());
            case Outcome outcome -> finish(outcome);
        }
        body.flush();
        return !(event instanceof Outcome);
    }

    private void text(String text) throws IOException {
        ObjectNode delta = Json.object();
        if (request.spoken()) {
            delta.putObject("audio").put("transcript", text);
        } else {
            delta.put("content", text);
        }
        send(completion.chunk(delta));
    }

    private void audio(byte[] pcm) throws IOException {
        byte[] all = Arrays.copyOf(held, held.length + pcm.length);
        System.arraycopy(pcm, 0, all, held.length, pcm.length);
        int aligned = all.length - all.length % ALIGNMENT;
        for (int start = 0; start < aligned; start += MAX_CHUNK_BYTES) {
            data(Arrays.copyOfRange(all, start, Math.min(aligned, start + MAX_CHUNK_BYTES)));
        }
        held = Arrays.copyOfRange(all, aligned, all.length);
    }

    private void data(byte[] bytes) throws IOException {
        ObjectNode delta = Json.object();
        delta.putObject("audio").put("data", bytes);
        send(completion.chunk(delta));
    }

    private void finish(Outcome outcome) throws IOException {
        if (held.length > 0) {
            data(held);
        }
        ObjectNode last = completion.finishChunk(outcome);
        if (request.usageChunk()) {
            send(last);
            last = completion.usageChunk(outcome);
        }
        send(completion.withExtension(last, outcome));
        send("[DONE]".getBytes(UTF_8));
    }

    private void send(ObjectNode json) throws IOException {
        send(Json.bytes(json));
    }

    private void send(byte[] data) throws IOException {
        body.write("data: ".getBytes(UTF_8));
        body.write(data);
        body.write("\n\n".getBytes(UTF_8));
    }
}
