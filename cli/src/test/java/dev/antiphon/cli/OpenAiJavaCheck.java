package dev.antiphon.cli;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.http.HttpResponse;
import com.openai.core.http.StreamResponse;
import com.openai.errors.BadRequestException;
import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.models.audio.AudioResponseFormat;
import com.openai.models.audio.speech.SpeechCreateParams;
import com.openai.models.audio.transcriptions.TranscriptionCreateParams;
import com.openai.models.audio.transcriptions.TranscriptionStreamEvent;
import com.openai.models.audio.transcriptions.TranscriptionVerbose;
import com.openai.models.audio.translations.TranslationCreateParams;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionAssistantMessageParam;
import com.openai.models.chat.completions.ChatCompletionAudio;
import com.openai.models.chat.completions.ChatCompletionAudioParam;
import com.openai.models.chat.completions.ChatCompletionChunk;
import com.openai.models.chat.completions.ChatCompletionContentPart;
import com.openai.models.chat.completions.ChatCompletionContentPartInputAudio;
import com.openai.models.chat.completions.ChatCompletionContentPartInputAudio.InputAudio;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionStreamOptions;
import com.openai.models.chat.completions.ChatCompletionTokenLogprob;
import com.openai.models.models.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Does through the official Java client what {@code scripts/checks/http/openai_client.py} does, with the same report. */
final class OpenAiJavaCheck implements AutoCloseable {
    private final OpenAIClient client;
    private final Path folder;
    private final ObjectNode report = Json.object();

    OpenAiJavaCheck(String url, Path folder) {
        this.folder = folder;
        // With validation, a reply that does not fit the client's own types is an error.
        client = OpenAIOkHttpClient.builder()
                .baseUrl(url + "/v1")
                .apiKey("unused")
                .maxRetries(0)
                .responseValidation(true)
                .build();
    }

    JsonNode report() throws IOException {
        List<String> models =
                client.models().list().data().stream().map(Model::id).toList();
        models.forEach(report.putArray("models")::add);
        report.put("retrieved", client.models().retrieve(models.getFirst()).id());

        Path mp3 = save(speech(), "question.mp3");
        transcribe(mp3);
        transcribeAsAStream(save(speech().responseFormat(SpeechCreateParams.ResponseFormat.FLAC), "question.flac"));
        chat(mp3);
        try {
            save(speech().voice("nobody"), "refused");
        } catch (BadRequestException e) {
            report.put("refused_param", e.param().orElseThrow())
                    .put("refused_code", e.code().orElseThrow());
        }
        return report;
    }

    private static SpeechCreateParams.Builder speech() {
        return SpeechCreateParams.builder().model("tts-1").voice("alloy").input("What is the capital of France?");
    }

    private Path save(SpeechCreateParams.Builder request, String name) throws IOException {
        try (HttpResponse response = client.audio().speech().create(request.build())) {
            return Files.write(folder.resolve(name), response.body().readAllBytes());
        }
    }

    @SuppressWarnings("deprecation") // The client marks translations so.
    private void transcribe(Path file) {
        TranscriptionVerbose verbose = client.audio()
                .transcriptions()
                .create(TranscriptionCreateParams.builder()
                        .model("whisper-1")
                        .file(file)
                        .responseFormat(AudioResponseFormat.VERBOSE_JSON)
                        .addTimestampGranularity(TranscriptionCreateParams.TimestampGranularity.WORD)
                        .build())
                .asVerbose();
        report.put("heard", verbose.text()).put("language", verbose.language());
        var starts = report.putArray("word_starts");
        verbose.words().orElseThrow().forEach(word -> starts.add(word.start()));

        TranslationCreateParams translation = TranslationCreateParams.builder()
                .model("whisper-1")
                .file(file)
                .responseFormat(TranslationCreateParams.ResponseFormat.SRT)
                .build();
        report.put(
                "subtitles",
                client.audio()
                        .translations()
                        .create(translation)
                        .asTranslation()
                        .text());
    }

    private void transcribeAsAStream(Path file) {
        TranscriptionCreateParams request = TranscriptionCreateParams.builder()
                .model("gpt-4o-transcribe")
                .file(file)
                .build();
        StringBuilder deltas = new StringBuilder();
        try (StreamResponse<TranscriptionStreamEvent> events =
                client.audio().transcriptions().createStreaming(request)) {
            events.stream().forEach(event -> {
                event.transcriptTextDelta().ifPresent(delta -> deltas.append(delta.delta()));
                event.transcriptTextDone().ifPresent(done -> report.put("heard_when_done", done.text()));
            });
        }
        report.put("heard_in_deltas", deltas.toString());
    }

    private void chat(Path mp3) throws IOException {
        InputAudio question = InputAudio.builder()
                .data(Base64.getEncoder().encodeToString(Files.readAllBytes(mp3)))
                .format(InputAudio.Format.MP3)
                .build();
        ChatCompletionCreateParams asked = ChatCompletionCreateParams.builder()
                .model("gpt-audio")
                .addUserMessageOfArrayOfContentParts(
                        List.of(ChatCompletionContentPart.ofInputAudio(ChatCompletionContentPartInputAudio.builder()
                                .inputAudio(question)
                                .build())))
                .temperature(0)
                .maxCompletionTokens(12)
                .build();
        ChatCompletionAudio spoken = answerAloud(asked);
        report.put("spoken_reply", spoken.transcript())
                .put("spoken_bytes", Base64.getDecoder().decode(spoken.data()).length);

        answerAsAStream(asked.toBuilder()
                .addMessage(ChatCompletionAssistantMessageParam.builder()
                        .audio(ChatCompletionAssistantMessageParam.Audio.builder()
                                .id(spoken.id())
                                .build())
                        .build())
                .addUserMessage("Say that again.")
                .logprobs(true)
                .streamOptions(
                        ChatCompletionStreamOptions.builder().includeUsage(true).build())
                .build());
    }

    /** Not streamed: this client's chunks have no place for audio. */
    private ChatCompletionAudio answerAloud(ChatCompletionCreateParams asked) {
        ChatCompletionCreateParams request = asked.toBuilder()
                .addModality(ChatCompletionCreateParams.Modality.TEXT)
                .addModality(ChatCompletionCreateParams.Modality.AUDIO)
                .audio(ChatCompletionAudioParam.builder()
                        .voice("alloy")
                        .format(ChatCompletionAudioParam.Format.PCM16)
                        .build())
                .build();
        return client.chat()
                .completions()
                .create(request)
                .choices()
                .getFirst()
                .message()
                .audio()
                .orElseThrow();
    }

    private void answerAsAStream(ChatCompletionCreateParams request) {
        ChatCompletionAccumulator accumulator = ChatCompletionAccumulator.create();
        try (StreamResponse<ChatCompletionChunk> chunks =
                client.chat().completions().createStreaming(request)) {
            String deltas = chunks.stream()
                    .map(accumulator::accumulate)
                    .flatMap(chunk -> chunk.choices().stream())
                    .flatMap(choice -> choice.delta().content().stream())
                    .collect(Collectors.joining());
            report.put("written_in_deltas", deltas);
        }
        ChatCompletion written = accumulator.chatCompletion();
        ChatCompletion.Choice choice = written.choices().getFirst();
        String tokens = choice.logprobs().orElseThrow().content().orElseThrow().stream()
                .map(ChatCompletionTokenLogprob::token)
                .collect(Collectors.joining());
        report.put("written_reply", choice.message().content().orElseThrow())
                .put("written_in_tokens", tokens)
                .put("completion_tokens", written.usage().orElseThrow().completionTokens());
    }

    @Override
    public void close() {
        client.close();
    }
}
