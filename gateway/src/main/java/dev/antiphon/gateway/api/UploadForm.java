package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.FileItemIterator;
import org.apache.tomcat.util.http.fileupload.FileItemStream;
import org.apache.tomcat.util.http.fileupload.FileUpload;
import org.apache.tomcat.util.http.fileupload.FileUploadException;
import org.apache.tomcat.util.http.fileupload.InvalidFileNameException;
import org.apache.tomcat.util.http.fileupload.MultipartStream.MalformedStreamException;
import org.apache.tomcat.util.http.fileupload.servlet.ServletRequestContext;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.node.ObjectNode;

/** A multipart form with a recording, which goes to a temporary file as it arrives. Closing removes the file. */
final class UploadForm implements AutoCloseable {
    private static final int MAX_TEXT_BYTES = 256 << 10;
    private static final int MAX_PARTS = 1_000;
    private static final int BUFFER_BYTES = 64 << 10;

    /** An embedded broker shares the disk, and stops if it fills. Free space is looked at after each stretch. */
    private static final long SPARED_DISK_BYTES = 100 << 20;

    private static final long STRETCH_BYTES = 8 << 20;

    private static final Pattern RAW_TYPE = Pattern.compile("audio/pcm(?:\\s*;\\s*rate=(\\d{1,7}))?");

    private final ObjectNode fields = Json.object();
    private final Set<String> lists;
    private @Nullable Path file;
    private OptionalInt rawRate = OptionalInt.empty();
    private int textBytes;

    /** @param lists the fields that may come several times, with or without {@code []} after their name */
    UploadForm(Set<String> lists) {
        this.lists = lists;
    }

    void read(HttpServletRequest request) throws IOException {
        if (request.getContentLengthLong() > Limits.UPLOAD_BYTES + 2 * MAX_TEXT_BYTES) {
            throw tooLarge();
        }
        FileUpload parser = new FileUpload();
        parser.setHeaderEncoding(UTF_8.name());
        // The default of 512 bytes is less than a long file name.
        parser.setPartHeaderSizeMax(8 << 10);
        parser.setSizeMax(2 * Limits.UPLOAD_BYTES);
        try {
            FileItemIterator parts = parser.getItemIterator(new ServletRequestContext(request));
            for (int count = 0; parts.hasNext(); count++) {
                if (count == MAX_PARTS) {
                    throw ApiException.tooLarge(null, "the form has more than " + MAX_PARTS + " fields");
                }
                FileItemStream part = parts.next();
                if (part.getFieldName().equals("file")) {
                    readFile(part);
                } else {
                    readText(part);
                }
            }
            // A hang-up shows only once the line break after the last boundary has been read too.
            request.getInputStream().readNBytes(BUFFER_BYTES);
        } catch (MalformedStreamException e) {
            throw ApiException.invalid(null, "the multipart body is cut short or malformed");
        } catch (FileUploadException | InvalidFileNameException e) {
            throw ApiException.invalid(null, "the body must be multipart/form-data, with the audio as 'file'");
        }
    }

    /** Every value is a string, or an array of them. */
    Fields fields() {
        return new Fields(fields, "");
    }

    Path file() {
        if (file == null) {
            throw ApiException.missing("file");
        }
        return file;
    }

    /** Present when the client said that the file is 16-bit little-endian mono with no header. */
    OptionalInt rawRate() {
        return rawRate;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }

    private void readText(FileItemStream part) throws IOException {
        String name = part.getFieldName().replaceFirst("\\[\\d*]$", "");
        byte[] bytes = part.openStream().readNBytes(MAX_TEXT_BYTES - textBytes + 1);
        textBytes += name.length() + bytes.length;
        if (textBytes > MAX_TEXT_BYTES) {
            throw ApiException.tooLarge(
                    name, "the fields beside 'file' hold more than " + (MAX_TEXT_BYTES >> 10) + " KiB");
        }
        // An empty field asks for nothing, as a null does in JSON.
        String value = new String(bytes, UTF_8).replaceFirst("^\\uFEFF", "").strip();
        if (value.isEmpty()) {
            return;
        }
        if (lists.contains(name)) {
            fields.withArrayProperty(name).add(value);
        } else {
            fields.put(name, value);
        }
    }

    private void readFile(FileItemStream part) throws IOException {
        if (file != null) {
            throw ApiException.invalid("file", "send one 'file' at a time");
        }
        rawRate = rawRate(part);
        InputStream content = part.openStream();
        Path spool = onDisk(() -> Files.createTempFile("antiphon-upload-", ""));
        file = spool;
        try (OutputStream out = onDisk(() -> Files.newOutputStream(spool))) {
            byte[] buffer = new byte[BUFFER_BYTES];
            long size = 0;
            while (true) {
                int length = content.readNBytes(buffer, 0, buffer.length);
                if (length == 0) {
                    return;
                }
                size += length;
                if (size > Limits.UPLOAD_BYTES) {
                    throw tooLarge();
                }
                if (size % STRETCH_BYTES == 0 && spool.toFile().getUsableSpace() < SPARED_DISK_BYTES) {
                    throw noRoom("its disk is nearly full");
                }
                onDisk(() -> {
                    out.write(buffer, 0, length);
                    return out;
                });
            }
        }
    }

    /** Samples without a header cannot be told from noise, so the client has to say. */
    private static OptionalInt rawRate(FileItemStream part) {
        String type = String.valueOf(part.getContentType()).strip().toLowerCase(Locale.ROOT);
        Matcher raw = RAW_TYPE.matcher(type);
        if (raw.matches()) {
            return OptionalInt.of(raw.group(1) == null ? Recordings.DEFAULT_RAW_RATE : Integer.parseInt(raw.group(1)));
        }
        if (type.startsWith("audio/pcm")) {
            throw ApiException.invalid(
                    "file", "the type of raw 16-bit mono audio is audio/pcm, or as in audio/pcm;rate=16000");
        }
        boolean namedRaw =
                String.valueOf(part.getName()).toLowerCase(Locale.ROOT).endsWith(".pcm");
        return namedRaw ? OptionalInt.of(Recordings.DEFAULT_RAW_RATE) : OptionalInt.empty();
    }

    private interface DiskWork<T> {
        T run() throws IOException;
    }

    /** Tells the server's own trouble from a connection that broke. */
    private static <T> T onDisk(DiskWork<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw noRoom("its temporary folder is full or cannot be written");
        }
    }

    private static ApiException noRoom(String reason) {
        return new ApiException(
                HttpStatus.INSUFFICIENT_STORAGE,
                "insufficient_storage",
                null,
                "the server cannot hold the upload: " + reason);
    }

    private static ApiException tooLarge() {
        return ApiException.tooLarge("file", "the audio is larger than " + (Limits.UPLOAD_BYTES >> 20) + " MiB");
    }
}
