package dev.antiphon.stage;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.jul.LevelChangePropagator;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.logging.logback.StructuredLogEncoder;
import org.springframework.core.env.Environment;

/** Sets logging up once for the process: quiet, and on standard error. Logback finds it as a service. */
public final class Logging extends ContextAwareBase implements Configurator {
    /** The logger of one line at each turn's end. */
    public static final String TURNS = "dev.antiphon.turns";

    private static final String STRUCTURED = "logging.structured.format.console";
    private static final String APPENDER = "antiphon";
    private static final List<String> FORMATS = List.of("logstash", "ecs", "gelf");

    /** The turn's id is in brackets, which are left out without one. */
    private static final String PLAIN =
            "%d{HH:mm:ss.SSS} %-5level %logger{0}%replace( [%X{turn_id}]){' \\[]', ''}: %msg%n";

    private static final Map<String, Level> LEVELS = Map.ofEntries(
            Map.entry(Logger.ROOT_LOGGER_NAME, Level.WARN),
            Map.entry("dev.antiphon", Level.INFO),
            Map.entry(TURNS, Level.WARN),
            // It would print a stack trace for each batch that is lost; we say once that the collector is away.
            Map.entry("io.opentelemetry", Level.OFF),
            // Clients warn at every try to connect; we say once that Kafka is away.
            Map.entry("org.apache.kafka", Level.ERROR),
            // These report every refused login or topic; we name the cause once.
            Map.entry("org.apache.kafka.clients.NetworkClient", Level.OFF),
            Map.entry("org.apache.kafka.clients.Metadata", Level.OFF),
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
            // Below this level they print requests, with their keys and text, so the root's level must not reach them.
            Map.entry("org.apache.catalina", Level.WARN),
            Map.entry("org.apache.coyote", Level.WARN),
            Map.entry("org.apache.tomcat", Level.WARN),
            Map.entry("org.springframework", Level.WARN),
            Map.entry("io.grpc", Level.WARN),
            Map.entry("io.netty", Level.WARN),
            Map.entry("jdk.httpclient", Level.WARN),
            Map.entry("jdk.internal.httpclient", Level.WARN),
            Map.entry("jinjava", Level.WARN),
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
        logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(standardError(logback, plain(logback)));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** For a gateway in a process of its own, where nobody's terminal fills up. The settings still outrank it. */
    public static void showTurns() {
        setLevels(Map.of(TURNS, "info"));
    }

    /** Applies the {@code logging.*} settings. */
    static void apply(Environment environment) {
        Binder settings = Binder.get(environment);
        settings.bind("logging.level", Bindable.mapOf(String.class, String.class))
                .ifBound(Logging::setLevels);
        String format =
                settings.bind(STRUCTURED, String.class).orElseGet(() -> "").strip();
        if (!format.isEmpty()) {
            writeJson(format.toLowerCase(Locale.ROOT), environment);
        }
    }

    private static synchronized void writeJson(String format, Environment environment) {
        if (!FORMATS.contains(format)) {
            throw new IllegalArgumentException(STRUCTURED + " must be logstash, ecs or gelf, but is '" + format + "'");
        }
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback
                && logback.getLogger(Logger.ROOT_LOGGER_NAME).getAppender(APPENDER)
                        instanceof ConsoleAppender<ILoggingEvent> appender) {
            logback.putObject(Environment.class.getName(), environment);
            StructuredLogEncoder encoder = new StructuredLogEncoder();
            encoder.setContext(logback);
            encoder.setFormat(format);
            encoder.start();
            appender.setEncoder(encoder);
        }
    }

    private static void setLevels(Map<String, String> levels) {
        levels.forEach((name, level) -> {
            if (LoggerFactory.getLogger(name) instanceof Logger logger) {
                logger.setLevel(Level.toLevel(level, logger.getEffectiveLevel()));
            }
        });
    }

    private static Encoder<ILoggingEvent> plain(LoggerContext logback) {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(logback);
        encoder.setPattern(PLAIN);
        encoder.start();
        return encoder;
    }

    private static ConsoleAppender<ILoggingEvent> standardError(LoggerContext logback, Encoder<ILoggingEvent> encoder) {
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setName(APPENDER);
        appender.setContext(logback);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        return appender;
    }
}
