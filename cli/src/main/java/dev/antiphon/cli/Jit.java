package dev.antiphon.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For its first minutes a server keeps C2 busy, and most of all during a turn. On two cores that takes one from the
 * compute pool just when somebody is waiting. At a low priority the same compiling happens between turns.
 */
final class Jit {
    private static final Logger LOG = LoggerFactory.getLogger(Jit.class);
    private static final Path THREADS = Path.of("/proc/self/task");
    private static final int PRIO_PROCESS = 0;

    /** It still gets about a tenth of a core that is never idle. */
    private static final int NICENESS = 10;

    private Jit() {}

    /** Call it once the kernels are warm. It does nothing except on Linux, where each thread has its own priority. */
    static void giveWayToTurns() {
        if (!Files.isDirectory(THREADS)) {
            return;
        }
        Linker linker = Linker.nativeLinker();
        MethodHandle setPriority = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("setpriority"),
                FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT, JAVA_INT));
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(THREADS, Jit::isCompiler)) {
            for (Path thread : threads) {
                setPriority.invokeExact(
                        PRIO_PROCESS, Integer.parseInt(thread.getFileName().toString()), NICENESS);
            }
        } catch (Throwable e) {
            LOG.debug("The compiler keeps its priority", e);
        }
    }

    private static boolean isCompiler(Path thread) {
        try {
            return Files.readString(thread.resolve("comm")).startsWith("C2 Compiler");
        } catch (IOException ended) {
            return false;
        }
    }
}
