package dev.antiphon.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/**
 * One {@code serve} with the default models for every test class that needs no other, since a start takes many seconds.
 * {@link ServeTest} runs last, stops it, and checks that it logged no fault for anybody.
 */
final class SharedServer {
    private static Path folder;
    private static Child child;
    private static String url;
    private static Collector collector;

    private SharedServer() {}

    /** Such as {@code http://127.0.0.1:40123}. The first call starts the server. */
    static synchronized String url() {
        if (url == null) {
            try {
                start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
        return url;
    }

    static Api api() {
        return new Api(URI.create(url()), null);
    }

    /** Has the spans of the turns whose client sent a {@code traceparent}. */
    static synchronized Collector collector() {
        url();
        return collector;
    }

    /** Where it runs, and has its temporary folder. */
    static synchronized Path folder() {
        return folder;
    }

    /** Hands over the process, to be stopped. A later call of {@link #url} starts another. */
    static synchronized Child release() {
        url = null;
        return child;
    }

    private static void start() throws IOException, InterruptedException {
        Path home = Files.createTempDirectory("antiphon-test");
        Collector spans = new Collector();
        Child started = Child.java(
                home, spans.environment(), SharedClasses.optionsToMake(), Main.class, List.of("serve", "--port", "0"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            started.close();
            spans.close();
            FileSystemUtils.deleteRecursively(home.toFile());
        }));
        folder = home;
        collector = spans;
        child = started;
        url = started.awaitAddress();
    }
}
