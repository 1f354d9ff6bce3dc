package dev.antiphon.stage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ApplicationListener;
import org.springframework.util.FileSystemUtils;

/**
 * Tomcat wants a folder in order to start, and keeps nothing of ours in it. Removing it as soon as the service is ready
 * leaves nothing behind, even after a {@code kill -9}.
 */
final class TomcatFolder
        implements WebServerFactoryCustomizer<TomcatServletWebServerFactory>,
                ApplicationListener<ApplicationReadyEvent>,
                AutoCloseable {
    private final File folder;

    TomcatFolder() throws IOException {
        folder = Files.createTempDirectory("antiphon-http-").toFile();
    }

    @Override
    public void customize(TomcatServletWebServerFactory tomcat) {
        tomcat.setBaseDirectory(folder);
        tomcat.setDocumentRoot(folder);
    }

    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        close();
    }

    @Override
    public void close() {
        FileSystemUtils.deleteRecursively(folder);
    }
}
