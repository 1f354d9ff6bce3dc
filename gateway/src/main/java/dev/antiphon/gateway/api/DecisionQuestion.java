package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A question that has been checked, and the JSON of its answer.
 *
 * @param values its choices' values or its levels' labels, as the client gave them
 */
record DecisionQuestion(@Nullable String name, Task.Question task, List<JsonNode> values) {
    /** {@code logprobs} are the model's own, for each option or for yes and then no. */
    ObjectNode answer(List<Double> logprobs) {
        double largest = Collections.max(logprobs);
        if (!Double.isFinite(largest)) {
            throw new IllegalStateException("the thinker's probabilities are not numbers");
        }
        // Relative to the largest, since all of them may be too small for a double.
        double total = logprobs.stream().mapToDouble(l -> Math.exp(l - largest)).sum();
        List<Double> probabilities =
                logprobs.stream().map(l -> Math.exp(l - largest) / total).toList();
        ObjectNode answer = Json.object()
                .put("type", task.kind().name().toLowerCase(Locale.ROOT))
                .put("name", name);
        switch (task.kind()) {
            case PREDICATE -> answer.put("probability", probabilities.getFirst());
            case CHOICE -> choice(probabilities, answer);
            case SCORE -> score(probabilities, answer);
        }
        answer.putObject("antiphon").put("label_mass", Math.min(1, total * Math.exp(largest)));
        return answer;
    }

    private void choice(List<Double> probabilities, ObjectNode answer) {
        answer.set("choice", values.get(probabilities.indexOf(Collections.max(probabilities))));
        ArrayNode each = answer.put("confidence", confidence(probabilities)).putArray("probabilities");
        for (int i = 0; i < values.size(); i++) {
            each.addObject().set("value", values.get(i)).put("probability", probabilities.get(i));
        }
    }

    private void score(List<Double> probabilities, ObjectNode answer) {
        ArrayNode each = answer.arrayNode();
        double score = 0;
        for (int level = 0; level < values.size(); level++) {
            score += level * probabilities.get(level);
            each.addObject()
                    .put("value", level)
                    .set("label", values.get(level))
                    .put("probability", probabilities.get(level));
        }
        answer.put("score", score).put("confidence", confidence(probabilities)).set("probabilities", each);
    }

    /** From 0 when all are equally likely, to 1 when one is certain. */
    private static double confidence(List<Double> probabilities) {
        int count = probabilities.size();
        return Math.clamp((count * Collections.max(probabilities) - 1) / (count - 1), 0, 1);
    }
}
