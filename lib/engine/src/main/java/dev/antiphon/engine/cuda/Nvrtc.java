package dev.antiphon.engine.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.engine.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** NVIDIA's run-time compiler. It needs no GPU. An architecture is a compute capability times ten, such as 90. */
final class Nvrtc {
    private final NativeLibrary library;
    private final String version;

    private Nvrtc(NativeLibrary library) {
        this.library = library;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment major = arena.allocate(JAVA_INT);
            MemorySegment minor = arena.allocate(JAVA_INT);
            library.call("nvrtcVersion", major, minor);
            version = major.get(JAVA_INT, 0) + "." + minor.get(JAVA_INT, 0);
        }
        // NVRTC asks the loader for its other half by name, which fails in a folder that the loader does not search.
        NativeLibrary.load(Path.of(library.file())
                .resolveSibling("libnvrtc-builtins.so." + version)
                .toString());
    }

    static Optional<Nvrtc> find(LibraryPath path, int cuda) {
        return path.loadToolkit("nvrtc", cuda).map(Nvrtc::new);
    }

    String version() {
        return version;
    }

    boolean supports(int architecture) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            library.call("nvrtcGetNumSupportedArchs", count);
            MemorySegment all = arena.allocate(JAVA_INT, count.get(JAVA_INT, 0));
            library.call("nvrtcGetSupportedArchs", all);
            return all.elements(JAVA_INT).anyMatch(one -> one.get(JAVA_INT, 0) == architecture);
        }
    }

    /** Machine code for all of {@code sources}, which map file names to text and may include each other. */
    byte[] compile(Map<String, String> sources, int architecture) {
        String unit = sources.keySet().stream()
                .map(name -> "#include \"" + name + "\"\n")
                .collect(Collectors.joining());
        // NVRTC 13.0 takes a generic lambda for host code unless told otherwise.
        List<String> options = List.of("--gpu-architecture=sm_" + architecture, "--std=c++17", "-default-device");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment created = arena.allocate(ADDRESS);
            library.call(
                    "nvrtcCreateProgram",
                    created,
                    arena.allocateFrom(unit),
                    arena.allocateFrom("antiphon.cu"),
                    sources.size(),
                    strings(arena, sources.values()),
                    strings(arena, sources.keySet()));
            try {
                MemorySegment program = created.get(ADDRESS, 0);
                if (library.status("nvrtcCompileProgram", program, options.size(), strings(arena, options)) != 0) {
                    String log = new String(output(arena, "nvrtcGetProgramLog", program), UTF_8);
                    throw new DeviceException("NVRTC " + version + " could not compile the kernels: "
                            + log.replaceAll("[\\s\\x00]+", " ").strip());
                }
                return output(arena, "nvrtcGetCUBIN", program);
            } finally {
                library.call("nvrtcDestroyProgram", created);
            }
        }
    }

    private byte[] output(Arena arena, String getter, MemorySegment program) {
        MemorySegment size = arena.allocate(JAVA_LONG);
        library.call(getter + "Size", program, size);
        MemorySegment bytes = arena.allocate(size.get(JAVA_LONG, 0));
        library.call(getter, program, bytes);
        return bytes.toArray(JAVA_BYTE);
    }

    private static MemorySegment strings(Arena arena, Collection<String> strings) {
        MemorySegment pointers = arena.allocate(ADDRESS, strings.size());
        int index = 0;
        for (String string : strings) {
            pointers.setAtIndex(ADDRESS, index++, arena.allocateFrom(string));
        }
        return pointers;
    }
}
