package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Tools;
import java.util.List;

/**
 * Estimates a prompt's tokens without the model's tokenizer: by its kinds of character, scaled by how the server's
 * count of the last long prompt compared. Thread-safe.
 */
final class Sizer {
    private static final int MARKUP_PER_MESSAGE = 5;
    private static final int MARKUP_PER_TOOL = 30;

    /** Models differ tenfold in these. A guess that is too low is mended when the server refuses the prompt. */
    private static final int PER_PICTURE = 750;

    private static final int PER_COARSE_PICTURE = 100;

    /** A shorter prompt is mostly its template. */
    private static final int LEAST_TO_LEARN_FROM = 200;

    private volatile double scale = 1;

    /** In tokens, before scaling. */
    static double weigh(List<Message> messages, Tools tools) {
        double weight = Message.frames(messages).stream()
                .mapToInt(frame -> frame.coarse() ? PER_COARSE_PICTURE : PER_PICTURE)
                .sum();
        for (Message message : messages) {
            weight += MARKUP_PER_MESSAGE + weigh(message.text());
            for (Output.Call call : message.calls()) {
                weight += MARKUP_PER_TOOL + weigh(call.name()) + weigh(call.arguments());
            }
        }
        for (Tools.Tool tool : tools.offered()) {
            weight += MARKUP_PER_TOOL + weigh(tool.name()) + weigh(tool.description()) + weigh(tool.parameters());
        }
        return weight;
    }

    int tokens(double weight) {
        return (int) Math.ceil(weight * scale);
    }

    /** One odd prompt must not mislead it far, since the next may be another conversation's. */
    void learn(double weight, int counted) {
        if (weight >= LEAST_TO_LEARN_FROM && counted > 0) {
            scale = Math.clamp(counted / weight, 0.5, 1.5);
        }
    }

    /** Many tokenizers give each digit a token, and most marks and characters beyond ASCII take about one. */
    private static double weigh(String text) {
        return text.chars()
                .mapToDouble(c -> c == ' ' || (c < 0x80 && Character.isLetter(c)) ? 0.22 : 1)
                .sum();
    }
}
