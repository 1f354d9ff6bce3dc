package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.gateway.turn.Passage;
import dev.antiphon.gateway.turn.Passage.Piece;
import dev.antiphon.gateway.turn.Passage.Segment;
import dev.antiphon.gateway.turn.Passage.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A file's passages so far, and OpenAI's JSON for them. */
final class Transcript {
    /** Whisper's encoder makes one row, and its features one frame, of this much audio. */
    private static final int AUDIO_TOKEN_MS = 20;

    private static final int SEEK_MS = 10;
    private static final String MARK = "[\\p{P}\\s&&[^%#@&]]";
    /** A sign or a point before a digit is part of the number. */
    private static final Pattern OUTER_PUNCTUATION = Pattern.compile("^(?:(?![-.]\\d)" + MARK + ")+|" + MARK + "+$");

    private final TranscriptionRequest request;
    private final List<Segment> segments = new ArrayList<>();
    private int promptTokens;

    Transcript(TranscriptionRequest request) {
        this.request = request;
    }

    /** Returns the events that stream the passage: one for each segment. Their texts join to the whole text. */
    List<ObjectNode> add(Passage passage) {
        promptTokens += passage.promptTokens();
        List<ObjectNode> deltas = new ArrayList<>();
        for (Segment segment : passage.segments()) {
            String text = segments.isEmpty() ? segment.text().stripLeading() : segment.text();
            segments.add(segment);
            deltas.add(withLogprobs(
                    Json.object().put("type", "transcript.text.delta").put("delta", text), List.of(segment)));
        }
        return deltas;
    }

    List<Segment> segments() {
        return segments;
    }

    String text() {
        return segments.stream()
                .map(Segment::text)
                .collect(Collectors.joining())
                .stripLeading();
    }

    ObjectNode json(String spoken, int audioMs) {
        ObjectNode body = withLanguages(Json.object().put("text", text()), spoken);
        return withDuration(withLogprobs(body, segments), audioMs);
    }

    /** A stream's last event, whose usage OpenAI's clients take only in tokens. */
    ObjectNode done(String spoken, int audioMs) {
        ObjectNode event = Json.object().put("type", "transcript.text.done").put("text", text());
        int audioTokens = Math.ceilDiv(audioMs, AUDIO_TOKEN_MS);
        int written =
                segments.stream().mapToInt(segment -> segment.tokens().size()).sum();
        withLogprobs(withLanguages(event, spoken), segments)
                .putObject("usage")
                .put("type", "tokens")
                .put("input_tokens", audioTokens + promptTokens)
                .put("output_tokens", written)
                .put("total_tokens", audioTokens + promptTokens + written)
                .putObject("input_token_details")
                .put("audio_tokens", audioTokens)
                .put("text_tokens", promptTokens);
        return event;
    }

    /** @param spoken the language's code; empty if nobody spoke */
    ObjectNode verbose(String spoken, int audioMs) {
        ObjectNode body = Json.object()
                .put("task", request.translate() ? "translate" : "transcribe")
                .put("language", languageName(request.translate() ? "en" : spoken))
                .put("duration", seconds(audioMs))
                .put("text", text());
        ArrayNode list = body.putArray("segments");
        for (Segment segment : segments) {
            ObjectNode entry = Json.object()
                    .put("id", list.size())
                    .put("seek", segment.window().startMs() / SEEK_MS)
                    .put("start", seconds(segment.startMs()))
                    .put("end", seconds(segment.endMs()))
                    .put("text", segment.text());
            segment.tokens().forEach(entry.putArray("tokens")::add);
            list.add(entry.put("temperature", segment.window().temperature())
                    .put("avg_logprob", segment.window().averageLogProbability())
                    .put("compression_ratio", segment.window().compressionRatio())
                    .put("no_speech_prob", segment.window().noSpeechProbability()));
        }
        if (request.words()) {
            ArrayNode words = body.putArray("words");
            segments.forEach(segment -> segment.words().forEach(word -> addWord(word, words)));
        }
        return withDuration(body, audioMs);
    }

    private static void addWord(Word word, ArrayNode words) {
        String bare = OUTER_PUNCTUATION.matcher(word.text()).replaceAll("");
        if (!bare.isEmpty()) {
            words.addObject()
                    .put("word", bare)
                    .put("start", seconds(word.startMs()))
                    .put("end", seconds(word.endMs()));
        }
    }

    /** Silence has none, even if the request named one. */
    private ObjectNode withLanguages(ObjectNode body, String spoken) {
        ArrayNode languages = body.putArray("languages");
        if (!spoken.isEmpty() && !segments.isEmpty()) {
            languages.addObject().put("code", isoCode(spoken));
        }
        return body;
    }

    private ObjectNode withLogprobs(ObjectNode body, List<Segment> of) {
        if (request.logprobs()) {
            ArrayNode list = body.putArray("logprobs");
            of.forEach(segment -> segment.pieces().forEach(piece -> addLogprob(piece, list)));
        }
        return body;
    }

    private static void addLogprob(Piece piece, ArrayNode list) {
        ArrayNode bytes = list.addObject()
                .put("token", piece.text())
                .put("logprob", piece.logProbability())
                .putArray("bytes");
        for (byte value : piece.text().getBytes(UTF_8)) {
            bytes.add(Byte.toUnsignedInt(value));
        }
    }

    private static ObjectNode withDuration(ObjectNode body, int audioMs) {
        body.putObject("usage").put("type", "duration").put("seconds", Math.ceilDiv(audioMs, 1000));
        return body;
    }

    /** Whisper has its own code for Javanese. */
    private static String isoCode(String code) {
        return code.equals("jw") ? "jv" : code;
    }

    /** As in "english". */
    private static String languageName(String code) {
        return Locale.of(isoCode(code)).getDisplayLanguage(Locale.ENGLISH).toLowerCase(Locale.ROOT);
    }

    private static double seconds(int millis) {
        return millis / 1000.0;
    }
}
