package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.impl.SizeException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ObjectNode;

/** Speech to text. */
@Controller
final class TranscriptionController {
    static final int MAX_FORM_BYTES = Limits.RECORDING_BYTES + (1 << 20);

    private static final Pattern RAW_TYPE = Pattern.compile("audio/pcm(?:\\s*;\\s*rate=(\\d{1,7}))?");

    private final Turns turns;
    private final Recordings recordings;

    TranscriptionController(Turns turns, Recordings recordings) {
        this.turns = turns;
        this.recordings = recordings;
    }

    @PostMapping("/v1/audio/transcriptions")
    void transcribe(HttpServletRequest request, HttpServletResponse response) throws IOException {
        RequestMemory memory = RequestMemory.of(request);
        memory.expectBody(request.getContentLengthLong(), MAX_FORM_BYTES);
        Collection<Part> parts = parts(request);
        memory.bodyWas(parts.stream().mapToLong(Part::getSize).sum());
        long requestedAt = System.nanoTime();
        Fields fields = textFields(parts);
        boolean plain = fields.choice("response_format", List.of("json", "text"))
                .orElse("json")
                .equals("text");
        String language = fields.language();
        fields.allowOnly("temperature", value -> value.stringValue().matches("0*\\.?0*"));
        fields.allowOnly("stream", value -> value.stringValue().equalsIgnoreCase("false"));
        fields.allowOnly("chunking_strategy", value -> value.stringValue().equals("auto"));
        fields.ignore("model", "user");
        fields.refuseOthers();
        Task task = new Task.Transcribe(recordings.read(upload(parts), language, memory));

        try (HttpTurn turn =
                new HttpTurn(turns.start(task, requestedAt), request, response, TranscriptionController::blame)) {
            String text = Objects.requireNonNull(turn.finish().heard());
            if (plain) {
                response.setContentType("text/plain;charset=utf-8");
                response.getOutputStream().write((text + "\n").getBytes(UTF_8));
            } else {
                Json.write(Json.object().put("text", text), response);
            }
        }
    }

    private static Collection<Part> parts(HttpServletRequest request) {
        try {
            return request.getParts();
        } catch (IOException | ServletException | IllegalStateException e) {
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof SizeException) {
                throw Recordings.tooLarge("file");
            }
            throw ApiException.invalid(null, "the body must be multipart/form-data, with the audio as 'file'");
        }
    }

    private static Fields textFields(Collection<Part> parts) throws IOException {
        ObjectNode fields = Json.object();
        for (Part part : parts) {
            if (!part.getName().equals("file")) {
                fields.put(part.getName().replace("[]", ""), new String(bytes(part), UTF_8));
            }
        }
        return new Fields(fields, "");
    }

    private static Recordings.Upload upload(Collection<Part> parts) throws IOException {
        List<Part> files =
                parts.stream().filter(part -> part.getName().equals("file")).toList();
        if (files.size() != 1) {
            throw files.isEmpty()
                    ? ApiException.missing("file")
                    : ApiException.invalid("file", "send one 'file' at a time");
        }
        return new Recordings.Upload("file", bytes(files.getFirst()), rawRate(files.getFirst()));
    }

    /** Samples without a header cannot be told from noise, so the client has to say. */
    private static OptionalInt rawRate(Part file) {
        String type = String.valueOf(file.getContentType()).strip().toLowerCase(Locale.ROOT);
        Matcher raw = RAW_TYPE.matcher(type);
        if (raw.matches()) {
            return OptionalInt.of(raw.group(1) == null ? Recordings.DEFAULT_RAW_RATE : Integer.parseInt(raw.group(1)));
        }
        if (type.startsWith("audio/pcm")) {
            throw ApiException.invalid(
                    "file", "the type of raw 16-bit mono audio is audio/pcm, or as in audio/pcm;rate=16000");
        }
        boolean namedRaw = String.valueOf(file.getSubmittedFileName())
                .toLowerCase(Locale.ROOT)
                .endsWith(".pcm");
        return namedRaw ? OptionalInt.of(Recordings.DEFAULT_RAW_RATE) : OptionalInt.empty();
    }

    private static byte[] bytes(Part part) throws IOException {
        try (InputStream content = part.getInputStream()) {
            return content.readAllBytes();
        }
    }

    /** Only the recogniser knows which languages its model has. */
    private static String blame(Failure failure) {
        return failure.message().contains("language") ? "language" : "file";
    }
}
