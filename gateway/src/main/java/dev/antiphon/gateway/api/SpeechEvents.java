package dev.antiphon.gateway.api;

import com.google.common.collect.Lists;
import dev.antiphon.gateway.turn.Codes;
import dev.antiphon.gateway.turn.TimedWord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON of speech, which SSE, the JSON reply and the socket share. */
final class SpeechEvents {
    /** Half a second of PCM. It keeps an event well within 64 KiB, and is whole samples. */
    private static final int MOST_AUDIO_BYTES = 24_000;

    private static final int MOST_WORDS = 100;

    /** Piper has no tokens. This is the rate at which OpenAI counts a reply's audio. */
    private static final int MS_PER_TOKEN = 50;

    private SpeechEvents() {}

    static ObjectNode event(String type) {
        return Json.object().put("type", type);
    }

    static List<ObjectNode> audio(byte[] bytes, int offset, int length) {
        List<ObjectNode> events = new ArrayList<>();
        for (int start = offset; start < offset + length; start += MOST_AUDIO_BYTES) {
            byte[] piece = Arrays.copyOfRange(bytes, start, Math.min(offset + length, start + MOST_AUDIO_BYTES));
            events.add(event("speech.audio.delta").put("audio", piece));
        }
        return events;
    }

    static List<ObjectNode> words(List<TimedWord> words) {
        return Lists.partition(words, MOST_WORDS).stream()
                .map(some -> withWords(event("speech.audio.words"), some))
                .toList();
    }

    static ObjectNode done(int characters, int audioMs) {
        return withTotals(event("speech.audio.done"), characters, audioMs);
    }

    static ObjectNode error(ApiException error) {
        return event("error").setAll(error.body());
    }

    static ObjectNode withWords(ObjectNode json, List<TimedWord> words) {
        ArrayNode array = json.putArray("words");
        for (TimedWord word : words) {
            ObjectNode entry = array.addObject()
                    .put("word", word.word())
                    .put("start", word.startMs() / 1000.0)
                    .put("end", word.endMs() / 1000.0)
                    .put("text_start", word.textStart())
                    .put("text_end", word.textEnd());
            if (word.estimated()) {
                entry.put("estimated", true);
            }
        }
        return json;
    }

    /** The field is null for a voice whose frames are not codec ids. */
    static ObjectNode withCodes(ObjectNode json, @Nullable Codes codes) {
        if (codes == null) {
            return json.putNull("codec_ids");
        }
        ObjectNode field =
                json.putObject("codec_ids").put("codec", codes.codec()).put("frame_ms", codes.frameMs());
        codes.firstIds().forEach(field.putArray("first_codebook")::add);
        return json;
    }

    static ObjectNode withTotals(ObjectNode json, int characters, int audioMs) {
        int audioTokens = Math.ceilDiv(audioMs, MS_PER_TOKEN);
        json.put("duration", audioMs / 1000.0)
                .putObject("usage")
                .put("input_tokens", characters)
                .put("output_tokens", audioTokens)
                .put("total_tokens", characters + audioTokens);
        return json;
    }
}
