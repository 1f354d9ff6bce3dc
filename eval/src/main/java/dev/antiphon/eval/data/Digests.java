package dev.antiphon.eval.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SHA-256 in hex. Thresholds store the digest of their data, so a change to what goes into it voids them all. */
public final class Digests {
    /** Several questions may be about one video. */
    private final Map<Path, String> files = new HashMap<>();

    public static String of(byte[] bytes) {
        return HexFormat.of().formatHex(sha256().digest(bytes));
    }

    String ofFile(Path file) {
        return files.computeIfAbsent(file, _ -> {
            MessageDigest digest = sha256();
            try (InputStream input = new DigestInputStream(Files.newInputStream(file), digest)) {
                input.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw Inputs.unreadable(file, e);
            }
            return HexFormat.of().formatHex(digest.digest());
        });
    }

    String ofItems(List<?> items) {
        MessageDigest digest = sha256();
        add(digest, items);
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Each string and list has its length before it, so that no two sets give the same bytes. */
    private void add(MessageDigest digest, @Nullable Object value) {
        switch (value) {
            case null -> digest.update((byte) '-');
            case String text -> digest.update((text.length() + ":" + text).getBytes(UTF_8));
            case List<?> list -> {
                digest.update((list.size() + "[").getBytes(UTF_8));
                list.forEach(element -> add(digest, element));
            }
            case Media media -> add(digest, ofFile(media.file()));
            case Clip c -> add(digest, List.of(c.id(), c.audio(), c.text()));
            case Sentence s -> add(digest, Arrays.<@Nullable Object>asList(s.id(), s.text(), s.spoken(), s.prompt()));
            case Problem p ->
                add(
                        digest,
                        List.of(
                                p.id(),
                                p.question(),
                                p.answer().stripTrailingZeros().toPlainString()));
            case Question q ->
                add(digest, List.of(q.id(), q.text(), q.options(), q.answers(), q.category(), q.media()));
            default -> throw new IllegalArgumentException("no digest for " + value.getClass());
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
