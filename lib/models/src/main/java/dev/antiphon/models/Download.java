package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Brings one file from the hub into the cache. What an earlier try left behind is resumed. */
final class Download {
    private static final int GIT_ID_LENGTH = 40;

    private final Hub hub;
    private final HubCache cache;
    private final String commit;
    private final String file;
    private final PrintStream console;
    private final Path partial;
    private final String what;

    Download(Hub hub, HubCache cache, String commit, String file, PrintStream console) {
        this.hub = hub;
        this.cache = cache;
        this.commit = commit;
        this.file = file;
        this.console = console;
        this.partial = cache.partial(commit, file);
        this.what = file + " of " + hub.model();
    }

    void run() {
        hub.requireOnline(what);
        Path target = cache.file(commit, file);
        try (var _ = DownloadLock.acquire(cache.lock(commit, file), partial, what)) {
            if (!Files.isRegularFile(target)) {
                cache.install(partial, verify(transfer()), target);
            }
        } catch (IOException e) {
            throw ModelException.cannot("write " + file + " to " + cache.folder(), e);
        }
    }

    /** Fills the partial file, and returns the hash that the hub gave for it. */
    private String transfer() throws IOException {
        Files.createDirectories(partial.getParent());
        try (Hub.Body body = hub.read(commit, file, partial.toFile().length());
                FileChannel out = FileChannel.open(partial, CREATE, WRITE)) {
            out.truncate(body.start()).position(body.start());
            requireRoom(body.size() - body.start());
            Progress progress = new Progress(console, what, body.size());
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = receive(body, buffer, out.position())) >= 0; ) {
                ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, count);
                while (bytes.hasRemaining()) {
                    out.write(bytes);
                }
                progress.reached(out.position());
            }
            if (out.position() < body.size()) {
                throw new ModelException(cutOff(out.position(), body));
            }
            out.force(false);
            return body.hash();
        }
    }

    private int receive(Hub.Body body, byte[] buffer, long position) {
        try {
            return body.bytes().read(buffer);
        } catch (IOException e) {
            throw new ModelException(cutOff(position, body), e);
        }
    }

    private String cutOff(long position, Hub.Body body) {
        return "the download of " + what + " was cut off at " + Progress.amount(position, body.size())
                + "; run again to resume it";
    }

    private void requireRoom(long bytes) {
        var folder = cache.folder().toFile();
        // Some network file systems report no size at all.
        if (folder.getTotalSpace() > 0 && folder.getUsableSpace() < bytes) {
            throw new ModelException("the disk is full: " + what + " needs " + Progress.size(bytes) + " in " + folder
                    + ", which has " + Progress.size(folder.getUsableSpace()) + " free; make room or set HF_HOME");
        }
    }

    /** Returns the name of the file's blob. */
    private String verify(String expected) throws IOException {
        String actual = hash(expected.length() == GIT_ID_LENGTH);
        if (!expected.isEmpty() && !expected.equals(actual)) {
            Files.delete(partial);
            throw new ModelException("the download of " + what + " is corrupt (wrong checksum); run again to retry");
        }
        return actual;
    }

    /** The hub names small files as Git does, and large ones by SHA-256. */
    private String hash(boolean asGit) throws IOException {
        try (InputStream in = Files.newInputStream(partial)) {
            MessageDigest digest = MessageDigest.getInstance(asGit ? "SHA-1" : "SHA-256");
            if (asGit) {
                digest.update(("blob " + Files.size(partial) + "\0").getBytes(US_ASCII));
            }
            in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has both digests", e);
        }
    }
}
