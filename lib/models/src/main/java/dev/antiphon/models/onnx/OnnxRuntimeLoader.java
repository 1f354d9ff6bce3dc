package dev.antiphon.models.onnx;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import java.io.File;
import java.lang.reflect.Field;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Loads ONNX Runtime's native libraries, once and only when asked. */
final class OnnxRuntimeLoader {
    private static @Nullable OrtEnvironment environment;

    private OnnxRuntimeLoader() {}

    static synchronized OrtEnvironment environment() throws OrtException {
        if (environment == null) {
            try {
                OrtEnvironment loaded =
                        OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL, "antiphon");
                loaded.setTelemetry(false);
                environment = loaded;
            } finally {
                removeUnpackedLibraries();
            }
        }
        return environment;
    }

    /** The temporary folder into which ONNX Runtime unpacked its libraries. It has no public name for it. */
    static @Nullable Path unpackedFolder() {
        try {
            Field folder = Class.forName("ai.onnxruntime.OnnxRuntime").getDeclaredField("tempDirectory");
            folder.setAccessible(true);
            return (Path) folder.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ONNX Runtime is not the version that this was built for", e);
        }
    }

    /** A loaded library needs no file. Left to itself, ONNX Runtime would leave 24 MB behind at every hard kill. */
    private static void removeUnpackedLibraries() {
        Path folder = unpackedFolder();
        File[] libraries = folder == null ? null : folder.toFile().listFiles();
        if (folder != null && libraries != null) {
            for (File library : libraries) {
                library.delete();
            }
            folder.toFile().delete();
        }
    }
}
