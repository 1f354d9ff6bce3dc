package dev.antiphon.stage;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.jul.LevelChangePropagator;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sets logging up once for the process: quiet, and on standard error. Logback finds it as a service. */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final Map<String, Level> LEVELS = Map.ofEntries(
            Map.entry(Logger.ROOT_LOGGER_NAME, Level.WARN),
            Map.entry("dev.antiphon", Level.INFO),
            // Clients warn at every try to connect; we say once that Kafka is away.
            Map.entry("org.apache.kafka", Level.ERROR),
            Map.entry("kafka", Level.ERROR),
            Map.entry("state.change.logger", Level.ERROR),
            // These would each print a failed start, which StartException puts in one line.
            Map.entry("org.springframework.boot.SpringApplication", Level.OFF),
            Map.entry("org.springframework.boot.diagnostics", Level.OFF),
            Map.entry("org.springframework.boot.tomcat", Level.OFF),
            Map.entry("org.springframework.boot.web.server.servlet.context", Level.ERROR),
            Map.entry("org.springframework.context.annotation", Level.ERROR),
            // The client hears of a wrong route; the operator need not.
            Map.entry("org.springframework.web.servlet", Level.ERROR),
            // Tomcat takes the other services' threads for leaks when it stops.
            Map.entry("org.apache.catalina.loader", Level.ERROR));

    @Override
    public ExecutionStatus configure(LoggerContext logback) {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        LevelChangePropagator toJavaLogging = new LevelChangePropagator();
        toJavaLogging.setContext(logback);
        toJavaLogging.start();
        logback.addListener(toJavaLogging);
        if (System.getProperty("logback.configurationFile") != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        LEVELS.forEach((name, level) -> logback.getLogger(name).setLevel(level));
        logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(standardError(logback));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Applies the {@code logging.level.*} settings. */
    static void setLevels(Map<String, String> levels) {
        levels.forEach((name, level) -> {
            if (LoggerFactory.getLogger(name) instanceof Logger logger) {
                logger.setLevel(Level.toLevel(level, logger.getEffectiveLevel()));
            }
        });
    }

    private static ConsoleAppender<ILoggingEvent> standardError(LoggerContext logback) {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(logback);
        encoder.setPattern("%d{HH:mm:ss.SSS} %-5level %logger{0}%replace( [%X{turn_id}]){' \\[]', ''}: %msg%n");
        encoder.start();
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(logback);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        return appender;
    }
}
