package dev.antiphon.cli.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a process holds, as Linux and its JVM tell.
 *
 * @param heapMb what is alive after a full collection
 * @param threads the system's
 */
record Footprint(double residentMb, double heapMb, long threads, long virtualThreads, long sockets) {
    /** Pauses the process for the collection. */
    static Footprint of(Node node) throws Exception {
        Process jcmd = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/jcmd",
                        "-J-XX:TieredStopAtLevel=1",
                        "-J-XX:+UseSerialGC",
                        "-J-Dsun.tools.attach.attachTimeout=" + Wait.PATIENCE.toMillis(),
                        Long.toString(node.pid()),
                        "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String objects = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
        assertThat(jcmd.waitFor()).as(objects).isZero();
        return new Footprint(
                status(node, "VmRSS") / 1024.0,
                number(objects, "Total +\\d+ +(\\d+)") / (1024.0 * 1024),
                status(node, "Threads"),
                objects.contains("java.lang.VirtualThread ")
                        ? number(objects, "(\\d+) +\\d+ +java.lang.VirtualThread ")
                        : 0,
                sockets(node));
    }

    private static long status(Node node, String field) throws IOException {
        return number(Files.readString(Path.of("/proc/" + node.pid() + "/status")), field + ":\\s+(\\d+)");
    }

    private static long sockets(Node node) throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/" + node.pid() + "/fd"))) {
            return open.filter(Footprint::isSocket).count();
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closed) {
            return false;
        }
    }

    private static long number(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as(pattern).isTrue();
        return Long.parseLong(found.group(1));
    }
}
