package dev.antiphon.gateway.api;

import dev.antiphon.audio.AudioEncoding;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import dev.antiphon.text.SpeakingTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A request to {@code /v1/audio/speech}. {@code withCodes} asks for codec ids beside the audio. */
record SpeechRequest(String input, SpeechOptions options, AudioEncoding encoding, Form form, boolean withCodes) {
    /** Of audio, at about 15 characters a second. */
    private static final int BYTES_PER_CHARACTER = 3_200;

    private static final int BYTES_PER_MS = TurnEvent.Sound.SAMPLE_RATE * Pcm16.SAMPLE_BYTES / 1000;

    /** The values of {@code stream_format}. */
    enum Form {
        AUDIO,
        SSE,
        JSON
    }

    static SpeechRequest read(Fields fields, VoiceCatalogue voices) {
        SpeechRequest request = new SpeechRequest(
                input(fields),
                SpeechOptions.read(fields, voices),
                fields.choice("response_format", AudioEncoding.ids())
                        .flatMap(AudioEncoding::withId)
                        .orElse(AudioEncoding.MP3),
                Form.valueOf(fields.choice("stream_format", List.of("audio", "sse", "json"))
                        .orElse("audio")
                        .toUpperCase(Locale.ROOT)),
                includesCodes(fields));
        int limit = Limits.speechCharacters(request.speed());
        if (request.characters() > limit) {
            throw ApiException.invalid(
                    "input",
                    "'input' has " + request.characters() + " characters; the limit at this speed is " + limit);
        }
        if (request.options.timed() && request.form == Form.AUDIO) {
            throw ApiException.invalid(
                    "timestamp_granularities",
                    "plain audio has no place for word times; set stream_format to sse or json");
        }
        if (request.withCodes && request.form != Form.JSON) {
            throw ApiException.invalid(
                    "include", "codec ids come only with the whole speech; set stream_format to json");
        }
        fields.refuseOthers();
        return request;
    }

    Task task() {
        return new Task.Say(input, options.voicing());
    }

    int characters() {
        return input.codePointCount(0, input.length());
    }

    /** Of PCM. Chinese and digits take longer than their length suggests. */
    long expectedAudioBytes() {
        return (long) (Math.max(
                        (long) input.length() * BYTES_PER_CHARACTER,
                        SpeakingTime.of(input).usualMs() * BYTES_PER_MS)
                / speed());
    }

    private double speed() {
        return Objects.requireNonNullElse(options.voicing().speed(), 1.0);
    }

    private static boolean includesCodes(Fields fields) {
        List<String> included = fields.strings("include").orElse(List.of());
        for (String name : included) {
            if (!name.equals("codec_ids")) {
                throw fields.unsupportedValue("include", name, List.of("codec_ids"));
            }
        }
        return !included.isEmpty();
    }

    private static String input(Fields fields) {
        String input = fields.requiredString("input");
        int length = input.codePointCount(0, input.length());
        if (input.isBlank() || length > Limits.SPEECH_CHARACTERS) {
            throw ApiException.invalid(
                    "input",
                    input.isBlank()
                            ? "'input' has no text"
                            : "'input' has " + length + " characters; the limit is " + Limits.SPEECH_CHARACTERS);
        }
        return input;
    }
}
