package dev.antiphon.engine.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compiled kernels on disk. Each file ends in a checksum, because the driver may crash on damaged code. */
record KernelCache(Path folder) {
    private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);

    static KernelCache of(Map<String, String> environment) {
        String setting = environment.getOrDefault("XDG_CACHE_HOME", "");
        Path caches = setting.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(setting);
        return new KernelCache(caches.resolve("antiphon/kernels"));
    }

    /** The code kept for {@code recipe}, which must hold all that the code depends on; else {@code compile}'s. */
    byte[] get(String recipe, Supplier<byte[]> compile) {
        Path file = folder.resolve(UUID.nameUUIDFromBytes(recipe.getBytes(UTF_8)) + ".cubin");
        return read(file).orElseGet(() -> keep(file, compile.get()));
    }

    private static Optional<byte[]> read(Path file) {
        try {
            byte[] stored = Files.readAllBytes(file);
            byte[] code = Arrays.copyOf(stored, Math.max(0, stored.length - Long.BYTES));
            return code.length > 0 && Arrays.equals(stored, withChecksum(code)) ? Optional.of(code) : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private byte[] keep(Path file, byte[] code) {
        try {
            Files.createDirectories(folder);
            Storage.replace(file, withChecksum(code));
        } catch (IOException e) {
            LOG.info("The compiled kernels cannot be kept, so the next start compiles them again: {}", e.toString());
        }
        return code;
    }

    private static byte[] withChecksum(byte[] code) {
        CRC32 checksum = new CRC32();
        checksum.update(code);
        return ByteBuffer.allocate(code.length + Long.BYTES)
                .put(code)
                .putLong(checksum.getValue())
                .array();
    }
}
