package dev.antiphon.models;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * An open file of weights. It is read rather than mapped, because mapped pages count as resident long after the
 * weights have been packed. Thread-safe.
 */
final class WeightFile implements AutoCloseable {
    private final Path path;
    private final FileChannel channel;

    private WeightFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    static WeightFile open(Path path) {
        try {
            return new WeightFile(path, FileChannel.open(path));
        } catch (IOException e) {
            throw ModelException.cannot("read " + path, e);
        }
    }

    Path path() {
        return path;
    }

    long size() {
        return path.toFile().length();
    }

    /** Fills what remains of {@code buffer}. */
    void read(ByteBuffer buffer, long position) {
        try {
            long next = position;
            while (buffer.hasRemaining()) {
                int count = channel.read(buffer, next);
                if (count < 0) {
                    throw damaged("it is truncated");
                }
                next += count;
            }
        } catch (IOException e) {
            throw ModelException.cannot("read " + path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw ModelException.cannot("close " + path, e);
        }
    }

    ModelException damaged(String reason) {
        return new ModelException(path + " is damaged: " + reason + "; delete it and fetch it again");
    }
}
