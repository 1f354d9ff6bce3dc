package dev.antiphon.talker.qwen;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.models.Tokenizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A checkpoint's speakers and languages, and the positions that open an utterance with them. Immutable. */
final class Prompts {
    /** The role's three positions, four of the language, the speaker's, and the start of the text. */
    static final int LONGEST = 9;

    static final int NO_CODE = -1;

    private static final String CHINESE = "zh";

    /** The input at a position is the sum of a text token's embedding and a codec token's. */
    record Position(int text, int code) {}

    /**
     * @param firstCode goes with the first text token, as each frame's codes go with the next
     * @param textEnd closes the text
     * @param textPad follows that
     */
    record Prompt(List<Position> positions, int firstCode, int textEnd, int textPad) {}

    private record Control(int think, int noThink, int thinkStart, int thinkEnd, int pad, int start) {}

    private final Map<String, Integer> speakers;
    private final Map<String, Integer> languages = new TreeMap<>();
    private final Map<String, Integer> dialectOfSpeaker = new HashMap<>();
    private final List<Position> role = new ArrayList<>();
    private final Control control;
    private final int textStart;
    private final int textEnd;
    private final int textPad;

    Prompts(ModelFiles files, QwenConfig config, Tokenizer tokenizer) {
        ConfigSection top = ConfigSection.of(files, QwenTtsFiles.CONFIG);
        ConfigSection talker = top.section("talker_config");
        int vocabulary = config.vocabulary();
        control = new Control(
                talker.id("codec_think_id", vocabulary),
                talker.id("codec_nothink_id", vocabulary),
                talker.id("codec_think_bos_id", vocabulary),
                talker.id("codec_think_eos_id", vocabulary),
                talker.id("codec_pad_id", vocabulary),
                talker.id("codec_bos_id", vocabulary));
        textStart = top.id("tts_bos_token_id", config.textVocabulary());
        textEnd = top.id("tts_eos_token_id", config.textVocabulary());
        textPad = top.id("tts_pad_token_id", config.textVocabulary());
        role.add(new Position(top.id("im_start_token_id", config.textVocabulary()), NO_CODE));
        int[] named = tokenizer.encode("assistant\n");
        if (named.length != 2) {
            throw new ModelException("the tokenizer of " + files.name() + " has no token for the word assistant");
        }
        for (int token : named) {
            role.add(new Position(token, NO_CODE));
        }
        speakers = talker.ids("spk_id", vocabulary);
        if (speakers.isEmpty()) {
            throw talker.fault("spk_id", "at least one speaker");
        }
        readLanguages(talker.ids("codec_language_id", vocabulary), talker.section("spk_is_dialect"));
    }

    /** The first is the default. */
    List<String> speakers() {
        return List.copyOf(speakers.keySet());
    }

    /**
     * @param language an ISO 639-1 code, or empty to leave it to the talker
     * @throws IllegalArgumentException if the checkpoint has no such language
     */
    Prompt prompt(String speaker, String language) {
        Integer languageId = languages.get(language);
        if (languageId == null && !language.isEmpty()) {
            throw new IllegalArgumentException("the voice %s speaks the languages %s, not %s"
                    .formatted(speaker, String.join(", ", languages.keySet()), language));
        }
        if (language.isEmpty() || language.equals(CHINESE)) {
            languageId = dialectOfSpeaker.getOrDefault(speaker, languageId);
        }
        List<Position> positions = new ArrayList<>(role);
        List<Integer> tags = languageId == null
                ? List.of(control.noThink(), control.thinkStart(), control.thinkEnd())
                : List.of(control.think(), control.thinkStart(), languageId, control.thinkEnd());
        tags.forEach(tag -> positions.add(new Position(textPad, tag)));
        positions.add(new Position(textPad, Objects.requireNonNull(speakers.get(speaker), speaker)));
        positions.add(new Position(textStart, control.pad()));
        return new Prompt(List.copyOf(positions), control.start(), textEnd, textPad);
    }

    /** A checkpoint names languages in English. Its dialects have no code, and are reached through their speakers. */
    private void readLanguages(Map<String, Integer> byName, ConfigSection dialects) {
        for (String code : Locale.getISOLanguages()) {
            Locale locale = Locale.of(code);
            Integer id = byName.get(locale.getDisplayLanguage(Locale.ENGLISH).toLowerCase(Locale.ROOT));
            if (id != null) {
                languages.put(locale.getLanguage(), id);
            }
        }
        dialects.json().forEachEntry((speaker, dialect) -> {
            if (dialect.isString()) {
                Integer id = byName.get(dialect.asString().toLowerCase(Locale.ROOT));
                if (id == null) {
                    throw dialects.fault(speaker, "false, or a name from codec_language_id");
                }
                dialectOfSpeaker.put(speaker.toLowerCase(Locale.ROOT), id);
            }
        });
    }
}
