package dev.antiphon.engine.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.antiphon.engine.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A C library whose functions return a status, 0 for success. It stays loaded, and is thread-safe. */
final class NativeLibrary {
    private final String file;
    private final SymbolLookup symbols;
    private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

    private NativeLibrary(String file, SymbolLookup symbols) {
        this.file = file;
        this.symbols = symbols;
    }

    /** {@code file} is a path, or a bare name for the system's loader to find. */
    static Optional<NativeLibrary> load(String file) {
        try {
            return Optional.of(new NativeLibrary(file, SymbolLookup.libraryLookup(file, Arena.global())));
        } catch (IllegalArgumentException notLoadable) {
            return Optional.empty();
        }
    }

    String file() {
        return file;
    }

    /** Like {@link #status}, but a failure is thrown. */
    void call(String function, Object... arguments) {
        int status = status(function, arguments);
        if (status != 0) {
            throw new DeviceException(function + " of " + file + " failed with status " + status);
        }
    }

    /** The arguments' types give the function's signature: {@code int}, {@code long}, or a segment for a pointer. */
    int status(String function, Object... arguments) {
        MethodHandle handle = functions.computeIfAbsent(function, _ -> link(function, arguments));
        try {
            return (int) handle.invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("a C function cannot throw", e);
        }
    }

    private MethodHandle link(String function, Object[] arguments) {
        MemorySegment address =
                symbols.find(function).orElseThrow(() -> new DeviceException(file + " has no " + function));
        MemoryLayout[] layouts =
                Arrays.stream(arguments).map(NativeLibrary::layout).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker()
                .downcallHandle(address, FunctionDescriptor.of(JAVA_INT, layouts))
                .asSpreader(Object[].class, arguments.length);
    }

    private static MemoryLayout layout(Object argument) {
        return switch (argument) {
            case Integer _ -> JAVA_INT;
            case Long _ -> JAVA_LONG;
            case MemorySegment _ -> ADDRESS;
            default -> throw new IllegalArgumentException("no C type for " + argument.getClass());
        };
    }
}
