package dev.antiphon.gateway.api;

import dev.antiphon.audio.AudioEncoder;
import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.TurnEvent;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.node.ObjectNode;

/** Writes one chat completion as server-sent events. Its audio may come from the encoder's thread. */
final class ChatStream {
    /** Whole samples and no base64 padding: OpenAI's Node helper joins the strings before it decodes them. */
    private static final int ALIGNMENT = 6;

    /** Half a second of PCM. Some clients cannot read a line of 64 KiB. */
    private static final int MAX_CHUNK_BYTES = 24_000;

    private final ChatRequest request;
    private final Completion completion;
    private final HttpServletResponse response;
    private final EventStream events;

    /** Encoded audio, which is sent when it is flushed, but for what waits to make up a multiple of the alignment. */
    private final ByteArrayOutputStream audio = new ByteArrayOutputStream() {
        @Override
        public void flush() throws IOException {
            sendAudio(size() - size() % ALIGNMENT);
        }
    };

    ChatStream(ChatRequest request, Completion completion, HttpServletResponse response) throws IOException {
        this.request = request;
        this.completion = completion;
        this.response = response;
        events = new EventStream(response.getOutputStream());
    }

    void write(HttpTurn turn) throws IOException {
        boolean begun = false;
        try (AudioEncoder encoder = request.encoding().open(TurnEvent.Sound.SAMPLE_RATE, audio)) {
            TurnEvent event = turn.next();
            response.setContentType("text/event-stream;charset=utf-8");
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
            begun = true;
            events.send(completion.firstChunk(event));
            for (; !(event instanceof Outcome); event = turn.next()) {
                if (event instanceof TurnEvent.Text text) {
                    events.send(completion.textChunk(text));
                } else if (event instanceof TurnEvent.Sound sound) {
                    encoder.write(sound.pcm());
                }
            }
            finish((Outcome) event, encoder);
        } catch (ApiException e) {
            fail(e, begun);
        } catch (FfmpegException e) {
            fail(ApiErrors.of(e, "audio.format"), begun);
        }
    }

    /** Until the first event, a failure can have its own status. Later, OpenAI's clients raise it from an event. */
    private void fail(ApiException error, boolean begun) throws IOException {
        if (!begun) {
            throw error;
        }
        events.send(error.body());
    }

    private void finish(Outcome outcome, AudioEncoder encoder) throws IOException {
        if (request.spoken() && !Completion.onlyCalls(outcome)) {
            encoder.finish();
            sendAudio(audio.size());
        }
        events.send(completion.callChunks(outcome));
        ObjectNode last = completion.finishChunk(outcome);
        if (request.usageChunk()) {
            events.send(last);
            last = completion.usageChunk(outcome);
        }
        events.send(completion.withExtension(last, outcome));
        events.sendDone();
    }

    private void sendAudio(int length) throws IOException {
        byte[] all = audio.toByteArray();
        audio.reset();
        audio.write(all, length, all.length - length);
        for (int start = 0; start < length; start += MAX_CHUNK_BYTES) {
            events.send(
                    completion.audioChunk(Arrays.copyOfRange(all, start, Math.min(length, start + MAX_CHUNK_BYTES))));
        }
    }
}
