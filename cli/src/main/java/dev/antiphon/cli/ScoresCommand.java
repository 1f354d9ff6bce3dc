package dev.antiphon.cli;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.v1.ScoredTurn;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "scores", sortOptions = false, description = "Print a running server's scored turns as JSON lines.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec and the URL.
final class ScoresCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--url",
            required = true,
            paramLabel = "URL",
            converter = Api.UrlConverter.class,
            description = "The server, which tells where its Kafka is.")
    URI url;

    @Option(names = "--api-key", paramLabel = "KEY", description = "The server's key, if it has one.")
    @Nullable
    String apiKey;

    @Option(names = "--config", paramLabel = "FILE", description = "Settings with the properties of Kafka's client.")
    @Nullable
    Path config;

    @Mixin
    TrustOptions trust = new TrustOptions();

    @Option(names = "--from-start", description = "Begin with the oldest score that Kafka has, not the next.")
    boolean fromStart;

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many, rather than at Ctrl-C.")
    long count = Long.MAX_VALUE;

    @Override
    public Integer call() throws InterruptedException {
        if (count < 0) {
            throw new ParameterException(spec.commandLine(), "--count must not be negative");
        }
        Shutdown.expectSignal();
        trust.applyTo(url);
        try (ScoreFeed feed =
                Api.remote(url, apiKey).scores(Settings.read(config).kafkaProperties())) {
            if (!fromStart) {
                feed.skipToEnd();
                System.err.println("Waiting for new scores...");
            }
            // An error on standard output means that its reader, such as head, has had enough.
            for (long printed = 0; printed < count && !System.out.checkError(); printed++) {
                ScoredTurn score = feed.next();
                System.out.println(toJson(score));
            }
        }
        return 0;
    }

    /** Protobuf's own JSON leaves unset fields out; here every line has every key. */
    static ObjectNode toJson(Message message) {
        ObjectNode json = Json.object();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            json.set(
                    field.getName(),
                    field.hasPresence() && !message.hasField(field) ? null : toJson(field, message.getField(field)));
        }
        return json;
    }

    private static JsonNode toJson(FieldDescriptor field, Object value) {
        return switch (value) {
            case List<?> entries
            when field.isMapField() -> {
                Map<String, JsonNode> sorted = new TreeMap<>();
                entries.stream()
                        .map(entry -> toJson((Message) entry))
                        .forEach(entry -> sorted.put(entry.path("key").asString(), entry.path("value")));
                yield Json.object().setAll(sorted);
            }
            case List<?> items ->
                Json.MAPPER
                        .createArrayNode()
                        .addAll(items.stream().map(item -> toJson(field, item)).toList());
            case Message inner -> toJson(inner);
            case EnumValueDescriptor choice -> {
                // Each constant starts with the name of its type, as STOP_REASON_ for StopReason.
                String prefix = choice.getType().getName().replaceAll("(?<=.)(?=[A-Z])", "_") + "_";
                yield Json.MAPPER.valueToTree(
                        choice.getName().substring(prefix.length()).toLowerCase(Locale.ROOT));
            }
            default -> Json.MAPPER.valueToTree(value);
        };
    }
}
