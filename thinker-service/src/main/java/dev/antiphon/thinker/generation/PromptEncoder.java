package dev.antiphon.thinker.generation;

import dev.antiphon.models.Tokenizer;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.vision.Frame;
import dev.antiphon.thinker.vision.Grid;
import dev.antiphon.thinker.vision.Look;
import dev.antiphon.thinker.vision.PictureRows;
import dev.antiphon.thinker.vision.Vision;
import dev.antiphon.thinker.vision.VisionException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one request's prompt into tokens, pictures included. Counting them takes no work of the vision tower. */
final class PromptEncoder {
    /** Far more than a context holds, and few enough to count in a moment. */
    private static final int MOST_FRAMES = 2048;

    private final Tokenizer tokenizer;
    private final @Nullable Vision vision;

    /** A prompt is encoded again after each cut to fit the context. */
    private final Map<Frame, Look> known = new HashMap<>();

    private List<Look> looks = List.of();

    /** {@code vision} is null for a model of text alone. */
    PromptEncoder(Tokenizer tokenizer, @Nullable Vision vision) {
        this.tokenizer = tokenizer;
        this.vision = vision;
    }

    /** Refuses messages that the model cannot be shown. */
    static PromptEncoder of(List<Message> messages, String model, Tokenizer tokenizer, @Nullable Vision vision) {
        int frames = Message.frames(messages).size();
        if (frames > 0 && vision == null) {
            throw new RefusedException(
                    Reason.INVALID,
                    "the thinker %s cannot see pictures or video; one that can is --thinker %s"
                            .formatted(model, "HuggingFaceTB/SmolVLM-256M-Instruct"));
        }
        if (frames > MOST_FRAMES) {
            throw new RefusedException(
                    Reason.TOO_LONG,
                    "the messages hold %d pictures and frames, and the most is %d".formatted(frames, MOST_FRAMES));
        }
        return new PromptEncoder(tokenizer, vision);
    }

    /** {@code prompt} is what the chat template made of {@code messages}. */
    int[] encode(String prompt, List<Message> messages) {
        if (vision == null) {
            return encode(prompt);
        }
        List<Frame> frames = Message.frames(messages);
        String[] texts = prompt.split(ChatTemplate.PICTURE, -1);
        if (texts.length != frames.size() + 1) {
            throw new RefusedException(
                    Reason.INVALID,
                    "the model's chat template shows %d of the %d pictures".formatted(texts.length - 1, frames.size()));
        }
        try {
            looks = frames.stream()
                    .map(frame -> known.computeIfAbsent(frame, vision::look))
                    .toList();
        } catch (VisionException e) {
            throw refusal(e, frames);
        }
        IntStream.Builder tokens = IntStream.builder();
        for (int i = 0; i < texts.length; i++) {
            Arrays.stream(encode(texts[i])).forEach(tokens);
            if (i < looks.size()) {
                add(looks.get(i), vision.tokensPerTile(), tokens);
            }
        }
        return tokens.build().toArray();
    }

    /** A text that spells the tokens which mark a picture gets those of its letters. */
    int[] encode(String text) {
        return vision == null
                ? tokenizer.encode(text)
                : Grid.INSIDE_MARKUP
                        .splitAsStream(text)
                        .flatMapToInt(piece -> Arrays.stream(tokenizer.encode(piece)))
                        .toArray();
    }

    /** Waits for the pictures of the prompt that was last encoded from messages. The caller must release them. */
    PictureRows see(int[] prompt, boolean live) {
        try {
            return vision == null || looks.isEmpty() ? PictureRows.NONE : vision.see(prompt, looks, live);
        } catch (VisionException e) {
            throw refusal(e, looks.stream().map(Look::frame).toList());
        }
    }

    private void add(Look look, int tokensPerTile, IntStream.Builder tokens) {
        List<String> markup = look.grid().markup();
        for (int tile = 0; tile < markup.size(); tile++) {
            Arrays.stream(tokenizer.encode(markup.get(tile))).forEach(tokens);
            if (tile < look.grid().tiles()) {
                IntStream.generate(look::token).limit(tokensPerTile).forEach(tokens);
            }
        }
    }

    private static RefusedException refusal(VisionException e, List<Frame> frames) {
        Frame unreadable = e.unreadable();
        return unreadable == null
                ? new RefusedException(Reason.FULL, String.valueOf(e.getMessage()))
                : new RefusedException(
                        Reason.INVALID,
                        "cannot read picture %d of %d: %s"
                                .formatted(frames.indexOf(unreadable) + 1, frames.size(), e.getMessage()));
    }
}
