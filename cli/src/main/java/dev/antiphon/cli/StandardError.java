package dev.antiphon.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/**
 * The JVM announces at every start that the Vector API is incubating, and no flag stops it. So the launcher starts it
 * with standard error closed off, and hands the real one over under another number.
 */
final class StandardError {
    private static final int DESCRIPTOR = 2;

    private StandardError() {}

    static void reclaim() {
        Integer parked = Integer.getInteger("antiphon.stderr-descriptor");
        if (parked == null) {
            return;
        }
        Linker linker = Linker.nativeLinker();
        try {
            linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("dup2"),
                            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT))
                    .invoke(parked.intValue(), DESCRIPTOR);
        } catch (Throwable e) {
            System.setErr(System.out);
        }
    }
}
