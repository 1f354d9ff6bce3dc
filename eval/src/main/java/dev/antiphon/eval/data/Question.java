package dev.antiphon.eval.data;

import java.util.List;

/**
 * A question about a recording, pictures or a video.
 *
 * @param text empty where the question is only spoken. {@code <image 1>} stands for the first picture
 * @param options without their letters; empty for an open question
 * @param answers the letter of the right option, from A; or each accepted answer to an open question. Where
 *     a set's answer is none of its options, it is that answer's text
 * @param category empty where the set has none
 * @param media in the order in which they are shown
 */
public record Question(
        String id, String text, List<String> options, List<String> answers, String category, List<Media> media) {}
