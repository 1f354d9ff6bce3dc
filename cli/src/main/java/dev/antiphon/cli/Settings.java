package dev.antiphon.cli;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.ClientProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/** The settings as the services will see them: flags outrank the environment, which outranks the file. Immutable. */
final class Settings {
    static final String DEVICE = "antiphon.device";
    static final String KAFKA = "antiphon.kafka.address";
    static final String CREATE_TOPICS = "antiphon.kafka.create-topics";
    static final String API_KEY = "antiphon.gateway.api-key";

    private final Map<String, String> flags;
    private final Environment environment;
    private final Binder others;

    private Settings(Map<String, String> flags, Environment environment) {
        this.flags = Map.copyOf(flags);
        this.environment = environment;
        others = Binder.get(environment);
    }

    static Settings read(@Nullable Path file) {
        Map<String, String> flags =
                file == null ? Map.of() : Map.of("spring.config.additional-location", location(file));
        Map<String, Object> sources = new HashMap<>(flags);
        sources.put(
                "spring.config.name",
                Stream.of(Service.values())
                        .map(service -> "antiphon-" + service.label())
                        .collect(Collectors.joining(",")));
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("flags", sources));
        ConfigurationPropertySources.attach(environment);
        try {
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
        } catch (RuntimeException e) {
            throw new CommandException(
                    "cannot read the settings" + (file == null ? "" : " in " + file) + ": "
                            + CommandException.innermostReason(e),
                    e);
        }
        return new Settings(flags, environment);
    }

    /** A null value stands for a flag that was not given, and changes nothing. */
    Settings with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        Map<String, String> more = new HashMap<>(flags);
        more.put(name, value.toString());
        return new Settings(more, environment);
    }

    Settings listening(Service service, @Nullable String host, @Nullable Integer port) {
        return with(service.prefix() + ".host", host).with(service.prefix() + ".port", port);
    }

    /** What to hand a service, which reads the rest for itself. */
    Map<String, String> flags() {
        return flags;
    }

    /** Flags and all, for the services' own readers of settings. */
    Binder binder() {
        List<ConfigurationPropertySource> sources = new ArrayList<>(List.of(new MapConfigurationPropertySource(flags)));
        ConfigurationPropertySources.get(environment).forEach(sources::add);
        return new Binder(sources, new PropertySourcesPlaceholdersResolver(environment));
    }

    Optional<String> text(String name) {
        try {
            String value = flags.containsKey(name)
                    ? flags.get(name)
                    : others.bind(name, String.class).orElseGet(() -> joinedList(name));
            return Optional.ofNullable(value).filter(text -> !text.isBlank());
        } catch (BindException e) {
            throw new CommandException("bad setting " + name + ": " + CommandException.innermostReason(e), e);
        }
    }

    /** A YAML list means the same as its items with commas between them. */
    private String joinedList(String name) {
        return String.join(",", others.bind(name, Bindable.listOf(String.class)).orElseGet(List::of));
    }

    int number(String name, int fallback) {
        Optional<String> text = text(name).map(String::strip);
        try {
            return text.map(Integer::parseInt).orElse(fallback);
        } catch (NumberFormatException e) {
            throw new CommandException("bad setting " + name + ": '" + text.orElse("") + "' is not a whole number", e);
        }
    }

    ClientProperties kafkaProperties() {
        try {
            return ClientProperties.read(environment);
        } catch (IllegalArgumentException e) {
            throw new ClientException(String.valueOf(e.getMessage()));
        }
    }

    String device() {
        return text(DEVICE).orElse("auto");
    }

    private static String location(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new CommandException("there is no settings file " + file);
        }
        if (!file.toString().matches(".*\\.(yaml|yml|properties)")) {
            throw new CommandException("the settings file " + file + " must end in .yaml, .yml or .properties");
        }
        return "file:" + file.toAbsolutePath();
    }
}
