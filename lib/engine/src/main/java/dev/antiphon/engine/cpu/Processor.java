package dev.antiphon.engine.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the host's processor. */
public final class Processor {
    private static final String DESCRIPTION = describe(
            System.getProperty("os.name").startsWith("Mac") ? askMacOs() : askLinux(),
            System.getProperty("os.arch"),
            Runtime.getRuntime().availableProcessors());

    private Processor() {}

    /** Its model, and the cores that this process may use, as in {@code AMD EPYC 9R14, 2 cores}. */
    public static String description() {
        return DESCRIPTION;
    }

    /** @param cpuInfo in the form of {@code /proc/cpuinfo}, which on Arm has numbers for the maker and the design */
    static String describe(String cpuInfo, String architecture, int cores) {
        String model = field(cpuInfo, "model name")
                .orElseGet(() -> architecture
                        + field(cpuInfo, "CPU implementer").map(" "::concat).orElse("")
                        + field(cpuInfo, "CPU part").map(" "::concat).orElse(""));
        return model + ", " + cores + (cores == 1 ? " core" : " cores");
    }

    private static Optional<String> field(String cpuInfo, String name) {
        Matcher line = Pattern.compile("(?m)^" + name + "\\h*:\\h*(\\S.*)").matcher(cpuInfo);
        return line.find() ? Optional.of(line.group(1).strip().replaceAll("\\h+", " ")) : Optional.empty();
    }

    /** The first core's entry is enough, and the kernel is slow to write those of hundreds. */
    private static String askLinux() {
        try (InputStream in = Files.newInputStream(Path.of("/proc/cpuinfo"))) {
            return new String(in.readNBytes(4096), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    private static String askMacOs() {
        try (InputStream in = new ProcessBuilder("/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string")
                .start()
                .getInputStream()) {
            return "model name: " + new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
