package dev.antiphon.cli;

import dev.antiphon.stage.Service;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.util.ClassUtils;

/** The variables that the code reads: the components of its settings records, and what it binds by name. */
final class KnownSettings {
    private static final Pattern BY_NAME = Pattern.compile("\"(antiphon(?:\\.[a-z0-9-]+)+|ANTIPHON_[A-Z_]+)\\.?\"");
    private static final Pattern LAST_WORD = Pattern.compile("\"\\.?([a-z][a-z-]*)\"");

    /** The first is the launcher's. */
    private static final Set<String> VARIABLES = new HashSet<>(Set.of("ANTIPHON_JAVA_OPTS"));

    static {
        try {
            Files.walkFileTree(Fixtures.root(), new Sources());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private KnownSettings() {}

    /** Whether it looks like one of Antiphon's variables, but nothing reads it. */
    static boolean isMistaken(String variable) {
        return variable.startsWith("ANTIPHON_") && !VARIABLES.contains(variable);
    }

    private static void add(String setting) {
        VARIABLES.add(setting.replaceAll("[.-]|(?<=[a-z])(?=[A-Z])", "_").toUpperCase(Locale.ROOT));
    }

    /** A file may spell a name out, or join a prefix and a last word. */
    private static void addNamed(String source) {
        Set<String> prefixes = new HashSet<>();
        BY_NAME.matcher(source).results().forEach(name -> prefixes.add(name.group(1)));
        if (source.contains("service.prefix()")) {
            Stream.of(Service.values()).forEach(service -> prefixes.add(service.prefix()));
        }
        for (String prefix : prefixes) {
            add(prefix);
            LAST_WORD.matcher(source).results().forEach(word -> add(prefix + "." + word.group(1)));
        }
    }

    private static void addComponents(String prefix, Class<?> settings) {
        for (RecordComponent component : settings.getRecordComponents()) {
            if (component.getType().isRecord()) {
                addComponents(prefix + "." + component.getName(), component.getType());
            } else {
                add(prefix + "." + component.getName());
            }
        }
    }

    private static final class Sources extends SimpleFileVisitor<Path> {
        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean other = Fixtures.root().relativize(folder).toString().matches("\\..*|.*/(target|src/test)");
            return other ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
            if (file.toString().endsWith(".java")) {
                String source = Files.readString(file);
                addNamed(source);
                if (source.contains("\n@ConfigurationProperties(")) {
                    String name = file.toString().replaceFirst(".*/src/main/java/(.*)\\.java", "$1");
                    Class<?> settings = ClassUtils.resolveClassName(name.replace('/', '.'), null);
                    addComponents(
                            settings.getAnnotation(ConfigurationProperties.class)
                                    .value(),
                            settings);
                }
            }
            return FileVisitResult.CONTINUE;
        }
    }
}
