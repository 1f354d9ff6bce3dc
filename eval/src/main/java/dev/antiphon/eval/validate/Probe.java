package dev.antiphon.eval.validate;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.Requests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A case's request, and how its reply is judged.
 *
 * @param expected what a right answer holds, as whole words in any case
 */
record Probe(Case test, String route, Map<String, Object> body, List<String> expected) {
    private static final Pattern SERVER_TIME = Pattern.compile("total;dur=(\\d+(?:\\.\\d+)?)");
    private static final String COPIED = "The ferry leaves the north pier at seven and returns to the harbour by noon";

    /** A reply whose first draft is wrong drafts again only 24 tokens later, so it must be longer than that. */
    private static final String TAIL =
            ", and then it waits by the old stone wall until the tide has turned, and the last of"
                    + " the passengers have come back from the market in the town.";

    /** @param speech a WAV file; empty if nothing was spoken */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reply(Report.Timing timing, String answer, byte[] speech, JsonNode summary) {}

    static Probe of(Case test) {
        return switch (test) {
            case TEXT -> chat(test, "What is the capital of France?", "Paris");
            // Asked "What is 7 + 5?", the default model says that it cannot do arithmetic.
            case ARITHMETIC -> chat(test, "Complete the equation: 7 + 5 =", "12");
            case DRAFT_NONE, DRAFT_NGRAM, DRAFT_MODEL -> chat(test, "Repeat this sentence: " + COPIED + TAIL, COPIED);
            case IMAGE ->
                chat(test, showing("image_url", "red-circle.png", "What color and shape do you see?"), "red", "circle");
            case VIDEO -> chat(test, showing("video_url", "blue-square.mp4", "What color is the square?"), "blue");
            case SPEECH -> spoken();
            case DECISIONS -> decision();
        };
    }

    Reply send(Connection server) {
        long sentAt = System.nanoTime();
        HttpResponse<byte[]> response = server.post(route, body);
        double clientMs = (System.nanoTime() - sentAt) / 1e6;
        JsonNode json = server.json(response);
        Matcher serverMs = SERVER_TIME.matcher(
                response.headers().firstValue("Server-Timing").orElse(""));
        if (!serverMs.find() || !json.path("summary").isObject()) {
            throw server.notAntiphon();
        }
        String answer = switch (test) {
            case DECISIONS -> "/answers/0/choice";
            case SPEECH -> "/choices/0/message/audio/transcript";
            default -> "/choices/0/message/content";
        };
        return new Reply(
                new Report.Timing(clientMs, Double.parseDouble(serverMs.group(1))),
                json.at(answer).stringValue("").strip(),
                Base64.getDecoder()
                        .decode(json.at("/choices/0/message/audio/data").stringValue("")),
                json.path("summary"));
    }

    /** What is wrong with a reply. Its speech is heard by the server's recogniser. */
    Optional<String> fault(Reply reply, Connection server) {
        if (test.drafts() && reply.summary().at("/speculation/accepted").asInt(0) == 0) {
            return Optional.of("no drafted token was accepted");
        }
        Optional<String> wrong = missingFrom("the answer", reply.answer());
        if (wrong.isPresent() || test != Case.SPEECH) {
            return wrong;
        }
        if (reply.speech().length == 0) {
            return Optional.of("nothing was spoken");
        }
        Requests ear = new Requests(server, "default");
        return missingFrom(
                "the speech",
                ear.transcribe(reply.speech(), 0, "whisper-1", "en").text());
    }

    private Optional<String> missingFrom(String what, String text) {
        return expected.stream()
                .filter(words -> !Pattern.compile("(?i)\\b" + Pattern.quote(words) + "\\b")
                        .matcher(text)
                        .find())
                .map(words -> what + " lacks '" + words + "': " + text)
                .findFirst();
    }

    private static Probe chat(Case test, Object content, String... expected) {
        Map<String, Object> body = Map.of(
                "messages", List.of(Map.of("role", "user", "content", content)),
                "temperature", 0,
                "seed", 0,
                "max_completion_tokens", 64,
                "summary", true);
        return new Probe(test, "/v1/chat/completions", body, List.of(expected));
    }

    /** The recording asks for the capital of France. */
    private static Probe spoken() {
        var recording = Map.of("data", base64("question.wav"), "format", "wav");
        Probe asked = chat(Case.SPEECH, List.of(Map.of("type", "input_audio", "input_audio", recording)), "Paris");
        Map<String, Object> body = new HashMap<>(asked.body);
        body.put("modalities", List.of("text", "audio"));
        body.put("audio", Map.of("voice", "default", "format", "wav"));
        return new Probe(asked.test, asked.route, body, asked.expected);
    }

    private static Probe decision() {
        Map<String, Object> question = Map.of(
                "type", "choice",
                "instructions", "What is this message about?",
                "choices", List.of(Map.of("value", "music"), Map.of("value", "weather"), Map.of("value", "food")));
        Map<String, Object> body =
                Map.of("input", "Will it rain tomorrow?", "questions", List.of(question), "summary", true);
        return new Probe(Case.DECISIONS, "/v1/decisions", body, List.of("weather"));
    }

    private static List<Object> showing(String kind, String file, String question) {
        return List.of(
                Map.of("type", kind, kind, Map.of("url", "data:;base64," + base64(file), "detail", "low")),
                Map.of("type", "text", "text", question));
    }

    private static String base64(String resource) {
        try (InputStream file = Objects.requireNonNull(Probe.class.getResourceAsStream(resource), resource)) {
            return Base64.getEncoder().encodeToString(file.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
