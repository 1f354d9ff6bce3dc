package dev.antiphon.eval.bench.power;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The energy counters of Intel's and AMD's processors, as Linux shows them: every package, and its memory. */
final class Rapl implements Sensor {
    static final Path POWERCAP = Path.of("/sys/class/powercap");

    /** Its counter is in microjoules, and starts again from 0 after {@code range}. */
    private record Zone(String name, Path counter, long range) {}

    private final List<Zone> zones = new ArrayList<>();
    private long[] last;
    private long microjoules;

    Rapl(Path powercap) throws IOException {
        for (Path folder : folders(powercap)) {
            String name = Files.readString(folder.resolve("name")).strip();
            // The cores are part of their package, and psys holds everything over again.
            if (name.startsWith("package") || name.equals("dram")) {
                zones.add(new Zone(name, folder.resolve("energy_uj"), number(folder.resolve("max_energy_range_uj"))));
            }
        }
        if (zones.isEmpty()) {
            throw new IOException("this machine has no RAPL counters in " + powercap);
        }
        last = counters();
    }

    @Override
    public String name() {
        return zones.stream().map(Zone::name).collect(Collectors.joining(", ", "RAPL energy counter: ", ""));
    }

    @Override
    public boolean counts() {
        return true;
    }

    /** A counter takes minutes to go round, so between two samples it does so at most once. */
    @Override
    public double read() throws IOException {
        long[] now = counters();
        for (int i = 0; i < now.length; i++) {
            microjoules += now[i] - last[i] + (now[i] < last[i] ? zones.get(i).range : 0);
        }
        last = now;
        return microjoules / 1e6;
    }

    private long[] counters() throws IOException {
        long[] counters = new long[zones.size()];
        for (int i = 0; i < counters.length; i++) {
            counters[i] = number(zones.get(i).counter);
        }
        return counters;
    }

    private static List<Path> folders(Path powercap) throws IOException {
        if (!Files.isDirectory(powercap)) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(powercap)) {
            return all.filter(folder -> folder.getFileName().toString().matches("intel-rapl(:\\d+)+"))
                    .sorted()
                    .toList();
        }
    }

    private static long number(Path file) throws IOException {
        try {
            return Long.parseLong(Files.readString(file).strip());
        } catch (AccessDeniedException e) {
            throw new IOException("RAPL's " + file + " may be read only by root", e);
        } catch (NumberFormatException e) {
            throw new IOException("RAPL's " + file + " holds no number", e);
        }
    }
}
