package dev.antiphon.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One reading of {@code /metrics}, and enough of PromQL to tell which series a query needs. */
final class Scrape {
    private static final Pattern LABEL = Pattern.compile("(\\w+)(=~|!=|=)\"([^\"]*)\"");
    private static final Pattern GROUPING = Pattern.compile("\\b(?:by|on) \\(([^)]*)\\)");

    /** Any word that is no function's name and no operator. */
    private static final Pattern SELECTOR =
            Pattern.compile("\\b(?!(?:or|and|unless)\\b)([a-z]\\w*+)(?!\\s*\\()(\\{[^}]*})?");

    /** Prometheus adds it. */
    private static final String INSTANCE = "instance";

    private record Sample(String name, Map<String, String> labels, double value) {}

    private final List<Sample> samples;

    Scrape(String text) {
        samples = text.lines()
                .filter(line -> !line.startsWith("#") && !line.isBlank())
                .map(line -> new Sample(
                        line.replaceFirst("[{ ].*", ""),
                        LABEL.matcher(line)
                                .results()
                                .collect(Collectors.toMap(label -> label.group(1), label -> label.group(3))),
                        Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1))))
                .toList();
    }

    double sum(String selector) {
        return select(selector).stream().mapToDouble(Sample::value).sum();
    }

    /** The query's selectors that match nothing, and then the labels that it groups by and no match has. */
    List<String> lacks(String query) {
        List<String> lacking = new ArrayList<>();
        List<Sample> matches = new ArrayList<>();
        String selectors = GROUPING.matcher(query).replaceAll("").replaceAll("\\[[^]]*]", "");
        for (String selector :
                SELECTOR.matcher(selectors).results().map(MatchResult::group).toList()) {
            if (!matches.addAll(select(selector))) {
                lacking.add(selector);
            }
        }
        GROUPING.matcher(query)
                .results()
                .flatMap(grouping -> Pattern.compile(", *").splitAsStream(grouping.group(1)))
                .filter(label -> !label.equals(INSTANCE)
                        && matches.stream().noneMatch(sample -> sample.labels.containsKey(label)))
                .forEach(lacking::add);
        return lacking;
    }

    private List<Sample> select(String selector) {
        String name = selector.replaceFirst("\\{.*", "");
        List<MatchResult> wanted = LABEL.matcher(selector).results().toList();
        return samples.stream()
                .filter(sample -> sample.name.equals(name) && wanted.stream().allMatch(label -> holds(label, sample)))
                .toList();
    }

    private static boolean holds(MatchResult wanted, Sample sample) {
        String value = sample.labels.getOrDefault(wanted.group(1), "");
        return switch (wanted.group(2)) {
            case "=~" -> value.matches(wanted.group(3));
            case "!=" -> !value.equals(wanted.group(3));
            default -> value.equals(wanted.group(3));
        };
    }
}
