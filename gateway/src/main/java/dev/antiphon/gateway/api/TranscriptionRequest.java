package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Upload;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The fields of a transcription or a translation.
 *
 * @param languageParam the field that gave the languages
 * @param words whether {@code verbose_json} lists them
 * @param asScorer whether the model is {@code scorer}
 */
record TranscriptionRequest(
        boolean translate,
        Format format,
        boolean stream,
        List<String> languages,
        String languageParam,
        String prompt,
        double temperature,
        boolean words,
        boolean logprobs,
        boolean asScorer) {
    static final Set<String> LISTS = Set.of("languages", "keywords", "include", "timestamp_granularities");

    enum Format {
        JSON,
        TEXT,
        SRT,
        VTT,
        VERBOSE_JSON;

        boolean hasTimes() {
            return this != JSON && this != TEXT;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static TranscriptionRequest read(Fields fields, boolean translate) {
        Format format = Format.valueOf(fields.choice(
                        "response_format",
                        Stream.of(Format.values()).map(Format::label).toList())
                .orElse("json")
                .toUpperCase(Locale.ROOT));
        String streamed = fields.string("stream").orElse("false").toLowerCase(Locale.ROOT);
        if (!streamed.matches("true|false|1|0")) {
            throw ApiException.invalid("stream", "'stream' must be true or false");
        }
        boolean stream = streamed.matches("true|1");
        boolean words = choices(fields, "timestamp_granularities", List.of("word", "segment"))
                .contains("word");
        boolean logprobs = !choices(fields, "include", List.of("logprobs")).isEmpty();
        if (stream && format.hasTimes()) {
            throw ApiException.unsupported("stream", "'stream' needs the response_format json or text");
        }
        if (words && !format.hasTimes()) {
            throw ApiException.unsupported(
                    "timestamp_granularities", "word times need the response_format verbose_json");
        }
        if (logprobs && !stream && format != Format.JSON) {
            throw ApiException.unsupported("include", "logprobs need the response_format json");
        }

        String languageParam = fields.node("language").isPresent() ? "language" : "languages";
        TranscriptionRequest request = new TranscriptionRequest(
                translate,
                format,
                stream,
                languages(fields),
                languageParam,
                prompt(fields),
                temperature(fields),
                words,
                logprobs,
                fields.string("model").filter("scorer"::equals).isPresent());
        if (request.asScorer) {
            request.refuseWhatTheScorerLacks();
        }
        fields.choice("chunking_strategy", List.of("auto"));
        fields.choice("chunking_strategy[type]", List.of("server_vad"));
        // The recogniser cuts a recording in its own way.
        fields.ignore(
                "chunking_strategy[threshold]",
                "chunking_strategy[prefix_padding_ms]",
                "chunking_strategy[silence_duration_ms]");
        fields.ignore("user");
        fields.refuseOthers();
        return request;
    }

    Upload upload(Upload.Source source) {
        return new Upload(source, languages, prompt, temperature, translate, format.hasTimes(), asScorer);
    }

    /** The scorer hears every recording in one way, and these would be ignored. */
    private void refuseWhatTheScorerLacks() {
        refuseIf(translate, "model", "cannot translate");
        refuseIf(format.hasTimes(), "response_format", "gives no times; use json or text");
        refuseIf(languages.size() > 1, "languages", "takes one language, or none");
        refuseIf(!prompt.isEmpty(), "prompt", "takes no prompt or keywords");
        refuseIf(temperature > 0, "temperature", "takes no temperature");
        refuseIf(logprobs, "include", "gives no logprobs");
    }

    private static void refuseIf(boolean asked, String param, String why) {
        if (asked) {
            throw ApiException.unsupported(param, "the model 'scorer' " + why);
        }
    }

    private static List<String> choices(Fields fields, String name, List<String> supported) {
        List<String> values = fields.strings(name).orElse(List.of());
        for (String value : values) {
            if (!supported.contains(value)) {
                throw fields.unsupportedValue(name, value, supported);
            }
        }
        return values;
    }

    private static List<String> languages(Fields fields) {
        boolean auto =
                fields.string("language").filter("auto"::equalsIgnoreCase).isPresent();
        String language = auto ? "" : fields.language();
        List<String> several = fields.strings("languages").orElse(List.of()).stream()
                .map(tag -> Fields.languageCode(tag, "languages"))
                .toList();
        if (language.isEmpty()) {
            return several;
        }
        if (!several.isEmpty() && !several.contains(language)) {
            throw ApiException.invalid("languages", "'language' is not among 'languages'; give only one of the two");
        }
        return List.of(language);
    }

    /** The keywords come last, because the model reads only the end of a long prompt. */
    private static String prompt(Fields fields) {
        List<String> keywords = fields.strings("keywords").orElse(List.of());
        String prompt = fields.string("prompt").orElse("");
        return keywords.isEmpty() ? prompt : (prompt + " " + String.join(", ", keywords) + ".").strip();
    }

    private static double temperature(Fields fields) {
        String given = fields.string("temperature").orElse("0");
        if (!given.matches("(\\d++\\.?+\\d*+|\\.\\d+)([eE][-+]?\\d+)?") || Double.parseDouble(given) > 1) {
            throw ApiException.invalid("temperature", "'temperature' must be a number from 0 to 1");
        }
        return Double.parseDouble(given);
    }
}
