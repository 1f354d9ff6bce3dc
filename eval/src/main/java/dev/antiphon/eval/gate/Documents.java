package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.text.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLParser;

/** Reads the files that people write and edit. Whatever is wrong with one is a {@link UsageException}. */
final class Documents {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA).build();
    private static final ObjectMapper YAML = new YAMLMapper();
    private static final int MAX_BYTES = 1 << 20;

    private Documents() {}

    static Node json(Path file) {
        return parse(JSON, file.toString(), text(file));
    }

    static Node yamlOrJson(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                ? json(file)
                : yaml(file.toString(), text(file));
    }

    static Node yaml(String name, String text) {
        return parse(YAML, name, text);
    }

    private static String text(Path file) {
        if (Files.isDirectory(file) || !Files.isReadable(file)) {
            throw new UsageException("there is no file " + file + " to read");
        }
        try (var stream = Files.newInputStream(file)) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UsageException(file + " is larger than 1 MiB, so it seems to be the wrong file");
            }
            return PlainText.read(bytes).orElseThrow(() -> new UsageException(file + " " + PlainText.REFUSAL));
        } catch (IOException e) {
            throw new UsageException("cannot read " + file + ": " + e.getMessage());
        }
    }

    private static Node parse(ObjectMapper format, String file, String text) {
        try (JsonParser parser = format.createParser(text)) {
            if (parser.nextToken() == null) {
                throw new UsageException(file + " is empty");
            }
            Node root = value(parser, file, "the file", line(parser));
            if (parser.nextToken() != null) {
                throw new UsageException(file + ", line " + line(parser) + ": a second document begins here");
            }
            return root;
        } catch (JacksonException e) {
            throw new UsageException(file + syntaxError(e));
        }
    }

    private static String syntaxError(JacksonException failure) {
        if (failure.getCause() instanceof MarkedYamlEngineException yaml) {
            return yaml.getProblemMark()
                            .map(mark -> ", line " + (mark.getLine() + 1))
                            .orElse("")
                    + ": not valid YAML: " + yaml.getProblem();
        }
        // What follows these words is about the parser's own switches.
        String cause = failure.getOriginalMessage()
                .lines()
                .collect(Collectors.joining(" "))
                .replaceFirst("(: enable `| \\((not recognized as one|start marker|for \\w+ starting)).*", "");
        return (failure.getLocation() == null
                        ? ""
                        : ", line " + failure.getLocation().getLineNr())
                + ": " + cause;
    }

    private static Node value(JsonParser parser, String file, String name, int line) {
        Node node = new Node(file, line, name, null, null, null);
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            throw node.wrong("*" + parser.getString() + " is an alias; write its value out");
        }
        return switch (Objects.requireNonNull(parser.currentToken())) {
            case START_OBJECT -> new Node(file, line, name, null, null, fields(parser, file));
            case START_ARRAY -> {
                List<Node> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(parser, file, name, line(parser)));
                }
                yield new Node(file, line, name, null, items, null);
            }
            case VALUE_NULL -> node;
            default -> new Node(file, line, name, parser.getString(), null, null);
        };
    }

    private static Map<String, Node> fields(JsonParser parser, String file) {
        Map<String, Node> fields = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            int line = line(parser);
            parser.nextToken();
            Node field = value(parser, file, key, line);
            Node earlier = fields.put(key, field);
            if (earlier != null) {
                throw field.wrong("'" + key + "' is also on line " + earlier.line());
            }
        }
        return fields;
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }
}
