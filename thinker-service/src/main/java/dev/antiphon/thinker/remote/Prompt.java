package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.generation.ContextFit;
import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Request;
import java.util.ArrayList;
import java.util.List;

/** A request's messages, as far as they have been cut down to fit. */
final class Prompt {
    private final Request request;
    private final Sizer sizer;
    private final List<Message> messages;
    private final int instructions;

    Prompt(Request request, Sizer sizer) {
        this.request = request;
        this.sizer = sizer;
        messages = new ArrayList<>(request.messages());
        instructions = ContextFit.instructions(messages);
    }

    /** Leaves an eighth of the context for the reply. A prefill leaves as much again for the question. */
    void fit(int contextTokens) {
        long limit = (long) contextTokens * (request.purpose() == Request.Purpose.PREFILL ? 6 : 7) / 8;
        while (estimatedTokens() > limit && ContextFit.cut(messages, instructions)) {
            // Each cut takes a good part.
        }
    }

    /** After the server has found it too long: takes a quarter or more. False if nothing was left to take. */
    boolean shrink() {
        double before = weight();
        while (weight() > before * 3 / 4 && ContextFit.cut(messages, instructions)) {
            // As in fit.
        }
        return weight() < before;
    }

    /**
     * A conversation that the user did not speak last in gets a stand-in for that. Many chat templates fail without
     * one, and llama.cpp would say the assistant's last message again.
     */
    List<Message> messages() {
        List<Message> all = new ArrayList<>(messages);
        if (request.fitContext()
                && (all.size() == instructions || all.getLast().role().equals("assistant"))) {
            all.add(new Message("user", "Go on."));
        }
        return all;
    }

    int dropped() {
        return request.messages().size() - messages.size();
    }

    int estimatedTokens() {
        return sizer.tokens(weight());
    }

    /** Takes the server's own count, which says nothing of its tokenizer if there are pictures. */
    void counted(int tokens) {
        if (Message.frames(messages).isEmpty()) {
            sizer.learn(weight(), tokens);
        }
    }

    private double weight() {
        return Sizer.weigh(messages, request.tools());
    }
}
