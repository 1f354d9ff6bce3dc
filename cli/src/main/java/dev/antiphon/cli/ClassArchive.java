package dev.antiphon.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * The JVM's archive of the classes that a start loads, parsed and verified, which spares later starts a quarter of their
 * work. The launcher asks the first server of a build or release for it, and has that JVM list its classes.
 */
final class ClassArchive {
    private static final Logger LOG = LoggerFactory.getLogger(ClassArchive.class);
    private static final String WANTED = "antiphon.class-archive";
    private static final String LISTING = "-XX:DumpLoadedClassList=";

    private ClassArchive() {}

    /** Call it once ready. The work is another process's, at the lowest priority, and ends with this one. */
    static void makeIfWanted() {
        String archive = System.getProperty(WANTED);
        if (archive == null) {
            return;
        }
        List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
        Thread.ofVirtual().name("class-archive").start(() -> {
            try {
                make(Path.of(archive), options, System.getProperty("java.class.path"));
            } catch (IOException | InterruptedException e) {
                LOG.debug("Later starts will do without an archive of classes", e);
            }
        });
    }

    /** @param options of the JVM that lists its classes; the archive suits only those like it */
    static void make(Path archive, List<String> options, String classPath) throws IOException, InterruptedException {
        Path growing = options.stream()
                .filter(option -> option.startsWith(LISTING))
                .map(option -> Path.of(option.substring(LISTING.length())))
                .findFirst()
                .orElseThrow(() -> new IOException("the JVM does not list its classes"));
        String listed = Files.readString(growing);
        Path list = growing.resolveSibling("archived-classes");
        Files.writeString(list, listed.substring(0, listed.lastIndexOf('\n') + 1));
        // A build that replaces the jars meanwhile takes this folder away too, and the JVM then has nowhere to write.
        Path folder = Files.createTempDirectory(archive.toAbsolutePath().getParent(), "classes-partial");
        Path partial = folder.resolve("classes.jsa");
        try {
            List<String> command = new ArrayList<>(List.of(
                    "nice",
                    "-n",
                    "19",
                    Path.of(System.getProperty("java.home"), "bin", "java").toString()));
            options.stream().filter(option -> !option.startsWith(LISTING)).forEach(command::add);
            command.addAll(
                    List.of("-Xshare:dump", "-XX:SharedClassListFile=" + list, "-XX:SharedArchiveFile=" + partial));
            command.addAll(List.of("-cp", leadingJars(classPath)));
            Process dump = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD)
                    .start();
            if (dump.waitFor() != 0) {
                throw new IOException("the JVM that archives the classes exited with " + dump.exitValue());
            }
            Files.move(partial, archive, ATOMIC_MOVE);
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
    }

    /** An archive cannot stand for a folder, but may stand for the start of a class path. */
    private static String leadingJars(String classPath) {
        return Stream.of(classPath.split(File.pathSeparator))
                .takeWhile(entry -> entry.endsWith(".jar"))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
