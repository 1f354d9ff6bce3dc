package dev.antiphon.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** SHA-256 in hexadecimal. Files are read one at a time in the background, and once for all the stages of a process. */
final class Hashes {
    /** Stands for the hash of a file that went, or could not be read, after its model was loaded. */
    static final String UNREADABLE = "unreadable";

    private record Version(Path file, long size, FileTime modified) {}

    private static final Logger log = LoggerFactory.getLogger(Hashes.class);
    private static final Map<Version, Future<String>> FILES = new ConcurrentHashMap<>();
    private static final Executor READER = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("hashes").daemon().factory());

    private Hashes() {}

    static String ofText(String text) {
        return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)));
    }

    /** Returns at once. The result never fails. */
    static Future<String> ofFile(Path file) {
        try {
            Path real = file.toRealPath();
            // The hub's cache names a large file by its SHA-256, which was checked when it came.
            String name = String.valueOf(real.getFileName());
            if (name.matches("[0-9a-f]{64}") && real.endsWith(Path.of("blobs", name))) {
                return CompletableFuture.completedFuture(name);
            }
            return FILES.computeIfAbsent(
                    new Version(real, Files.size(real), Files.getLastModifiedTime(real)),
                    _ -> CompletableFuture.supplyAsync(() -> read(real), READER));
        } catch (IOException e) {
            return CompletableFuture.completedFuture(unreadable(file, e));
        }
    }

    private static String read(Path file) {
        MessageDigest digest = sha256();
        try (InputStream in = Files.newInputStream(file)) {
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            return unreadable(file, e);
        }
    }

    private static String unreadable(Path file, IOException cause) {
        log.warn("Cannot hash {}: {}", file, cause.toString());
        return UNREADABLE;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }
}
