package dev.antiphon.eval.gate;

import static dev.antiphon.stage.Service.ASR_SCORER;
import static dev.antiphon.stage.Service.CODEC2WAV;
import static dev.antiphon.stage.Service.TALKER;
import static dev.antiphon.stage.Service.THINKER;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Suite;
import dev.antiphon.stage.Service;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that must have been active during a run, as a counter shows.
 *
 * @param service null for each of the feature's usual services that a suite uses; see {@link #shownBy}
 */
record Evidence(@Nullable Service service, Feature feature) {
    private static final List<Service> COUNTING = List.of(THINKER, TALKER, CODEC2WAV, ASR_SCORER);

    enum Feature {
        GRAPH_REPLAY("graph_replays"),
        VECTOR_KERNELS("vector_kernel_calls"),
        PREFIX_CACHE("prefix_tokens_reused");

        final String counter;

        Feature(String counter) {
            this.counter = counter;
        }

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        List<Service> usualServices() {
            return switch (this) {
                case GRAPH_REPLAY -> List.of(THINKER, TALKER);
                case VECTOR_KERNELS -> List.of(THINKER, CODEC2WAV, ASR_SCORER);
                case PREFIX_CACHE -> List.of(THINKER);
            };
        }
    }

    /** Such as {@code graph_replay} or {@code talker.graph_replay}. A counter's name stands for its feature. */
    static Evidence named(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT).replace('-', '_');
        for (Feature feature : Feature.values()) {
            for (String spelling : List.of(feature.key(), feature.counter)) {
                if (name.equals(spelling)) {
                    return new Evidence(null, feature);
                }
                for (Service service : COUNTING) {
                    if (name.equals(service.label().replace('-', '_') + "." + spelling)) {
                        return new Evidence(service, feature);
                    }
                }
            }
        }
        throw new UsageException("unknown evidence '" + text + "'; it is one of "
                + Arrays.stream(Feature.values()).map(Feature::key).toList() + ", alone or after one of "
                + COUNTING.stream().map(Service::label).toList() + " and a dot");
    }

    /** What this demands of a run of the suite, service by service. Empty if no such run could show it. */
    Stream<Evidence> shownBy(Suite suite) {
        return (service == null ? feature.usualServices() : List.of(service))
                .stream().filter(suite.stages()::contains).map(used -> new Evidence(used, feature));
    }

    long count(Map<String, Map<String, Long>> counters) {
        return counters.getOrDefault(serviceLabel(), Map.of()).getOrDefault(feature.counter, 0L);
    }

    /** Why the run does not show it. */
    Optional<String> missingFrom(Map<String, Map<String, Long>> counters) {
        return count(counters) > 0
                ? Optional.empty()
                : missing("the " + serviceLabel() + "'s " + feature.counter + " did not rise during the run");
    }

    /** Why no run on this server will show it. A setting can rule evidence out, though never prove it. */
    Optional<String> ruledOutBy(Setup setup) {
        List<Boolean> onCpu = setup.replicas().stream()
                .filter(replica -> replica.stage().equals(serviceLabel()))
                .map(replica -> replica.device().startsWith("cpu"))
                .distinct()
                .toList();
        return feature == Feature.GRAPH_REPLAY && onCpu.equals(List.of(true))
                ? missing("the " + serviceLabel() + " runs on a CPU, so its " + feature.counter + " cannot rise")
                : Optional.empty();
    }

    Optional<String> missing(String cause) {
        return Optional.of("missing evidence " + this + ": " + cause);
    }

    private String serviceLabel() {
        return service == null ? "" : service.label();
    }

    @JsonValue
    @Override
    public String toString() {
        return service == null ? feature.key() : service.label() + "." + feature.key();
    }
}
