package dev.antiphon.gateway.api;

import com.google.common.collect.Lists;
import dev.antiphon.gateway.turn.TimedWord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
        words.forEach(word -> array.addObject()
                .put("word", word.word())
                .put("start", word.startMs() / 1000.0)
                .put("end", word.endMs() / 1000.0)
                .put("text_start", word.textStart())
                .put("text_end", word.textEnd()));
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
