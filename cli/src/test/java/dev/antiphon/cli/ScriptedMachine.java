package dev.antiphon.cli;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A copy of the launcher on a machine whose PATH holds only basic tools, and scripts that play the others. */
final class ScriptedMachine implements AutoCloseable {
    static final String ARCHIVE_WANTED = "-Dantiphon.class-archive=";

    private static final String BASIC_TOOLS =
            "bash basename cat cksum cp cut dirname find grep ln mkdir mktemp mv readlink rm sed sleep sort tail touch uname";

    /** Puts what its arguments name in place. */
    private static final String PACKAGE_MANAGER = """
            case $1 in show | info | -Si)
                case " $KNOWN_JDKS " in *" $2 "*) echo "$2" && exit ;; *) exit 1 ;; esac ;;
            esac
            echo "${0##*/} $*" >> "$TOP/calls"
            [ -z "$INSTALL_FAILS" ] || { echo "the mirror is down"; exit 1; }
            for word; do case $word in
                */conda/jdk) mkdir -p "$word/lib" && cp -R "$TOP/shelf/jdk" "$word/lib/jvm" ;;
                */conda/llama-server) mkdir -p "$word/bin" && cp "$TOP/shelf/ffmpeg" "$word/bin/llama-server" ;;
                *jdk=25) ;;
                *jdk*) cp -R "$TOP/shelf/jdk" "$TOP/jvm/jdk" ;;
                maven) cp "$TOP/shelf/mvn" "$TOP/bin" ;;
                espeak-ng | ffmpeg*) cp "$TOP/shelf/${word%-free}" "$TOP/bin" ;;
            esac; done
            """;

    private static final String MAVEN = """
            echo "mvn on ${JAVA_HOME#"$TOP"/}" >> "$TOP/calls"
            echo "[INFO] chatter"
            [ -z "$BUILD_FAILS" ] || { echo "[ERROR] $BUILD_FAILS"; exit 1; }
            sleep "${BUILD_SECONDS:-0}"
            echo "$*" > "$TOP/maven-arguments"
            mkdir -p cli/target/classes
            printf '%s' "${LIBRARIES:-$TOP/library.jar}" > cli/target/class-path
            """;

    final Path top;
    final Path checkout;
    final Map<String, String> environment = new HashMap<>();

    /** It starts with everything installed, no package manager, and root at the keyboard. */
    ScriptedMachine(Path folder) throws IOException {
        top = folder.toRealPath();
        checkout = top.resolve("my checkout");
        FileSystemUtils.copyRecursively(
                Fixtures.root().resolve("scripts/launcher"), checkout.resolve("scripts/launcher"));
        Files.copy(Fixtures.root().resolve("antiphon"), checkout.resolve("antiphon"));
        write(checkout.resolve("scripts/requirements-test.txt"), "");
        write(checkout.resolve("scripts/requirements-test-files.txt"), "");
        write(checkout.resolve("pom.xml"), "<project>\n    <version>1.2</version>\n</project>\n");
        write(checkout.resolve("cli/src/main/java/Main.java"), "");
        write(checkout.resolve("cli/src/test/java/MainTest.java"), "");
        write(top.resolve("library.jar"), "");

        script("bin/id", "echo $USER_ID");
        script("bin/sudo", "echo sudo >> \"$TOP/calls\"; exec \"$@\"");
        for (String tool : BASIC_TOOLS.split(" ", -1)) {
            addRealTool(tool);
        }
        jdk("shelf/jdk", "25.0.1");
        jdk("jvm/jdk", "25.0.1");
        jdk("old", "17.0.15");
        Files.createSymbolicLink(top.resolve("bin/java"), top.resolve("old/bin/java"));
        for (String place : List.of("shelf/", "bin/")) {
            script(place + "mvn", MAVEN);
            script(place + "espeak-ng", "");
            script(place + "ffmpeg", "");
        }
        environment.putAll(Map.of(
                "TOP",
                top.toString(),
                "HOME",
                top.toString(),
                "TMPDIR",
                top.toString(),
                "PATH",
                top + "/bin",
                "JAVA_HOME",
                top + "/old",
                "ANTIPHON_JDK_FOLDERS",
                top + "/jvm",
                "USER_ID",
                "0",
                "KNOWN_JDKS",
                "openjdk-25-jdk-headless java-25-openjdk-devel jdk25-openjdk openjdk25-jdk"));
    }

    void addRealTool(String name) throws IOException {
        Files.createSymbolicLink(top.resolve("bin/" + name), onPath(name));
    }

    void addPackageManager(String name) throws IOException {
        script("bin/" + name, PACKAGE_MANAGER);
        if (name.equals("apt-get")) {
            script("bin/apt-cache", PACKAGE_MANAGER);
        }
    }

    void hide(String... tools) throws IOException {
        for (String tool : tools) {
            FileSystemUtils.deleteRecursively(top.resolve(tool.equals("jdk") ? "jvm/jdk" : "bin/" + tool));
        }
    }

    Child launch(String... args) throws IOException {
        List<String> command = new ArrayList<>(List.of(checkout + "/antiphon"));
        command.addAll(List.of(args));
        return start(command);
    }

    Child start(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(top.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return new Child(builder, top);
    }

    /** What the scripted package managers and Maven were asked to do. */
    List<String> calls() throws IOException {
        return Files.exists(top.resolve("calls")) ? Files.readAllLines(top.resolve("calls")) : List.of();
    }

    /** JUnit warns of every link that it finds leading out of a temporary folder. */
    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(top.resolve("bin"));
    }

    /** The class archive that the JVM is asked to make, among the arguments that it printed. */
    static Path wantedArchive(String arguments) {
        return arguments
                .lines()
                .filter(option -> option.startsWith(ARCHIVE_WANTED))
                .map(option -> Path.of(option.substring(ARCHIVE_WANTED.length())))
                .findFirst()
                .orElseThrow();
    }

    private void jdk(String home, String version) throws IOException {
        write(top.resolve(home + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
        script(home + "/bin/java", "printf '%s\\n' 'java " + version + "' \"pid $$\" \"in $PWD\" \"$@\"");
        script(home + "/bin/javac", "");
        script(home + "/bin/jar", ": > \"$4\"");
    }

    private void script(String name, String body) throws IOException {
        write(top.resolve(name), "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true);
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static Path onPath(String tool) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(folder -> Path.of(folder, tool))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow();
    }
}
