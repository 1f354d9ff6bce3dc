package dev.antiphon.gateway.turn;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The voices that the talkers have, and the other names that lead to them. Case makes no difference to a name.
 *
 * @param voices none while no talker is up
 * @param aliases the operator's, by their names in lower case; {@code default} replaces the first voice as the default
 */
public record VoiceCatalogue(List<Voice> voices, Map<String, String> aliases) {
    private static final String DEFAULT = "default";
    private static final List<String> OPENAI_NAMES = List.of(
            "alloy", "ash", "ballad", "cedar", "coral", "echo", "fable", "marin", "nova", "onyx", "sage", "shimmer",
            "verse");
    private static final int SPEAKERS_SHOWN = 10;
    private static final int NAME_SHOWN = 80;

    /** Its speakers are in the order of their ids, and there are none if it has only one. */
    public record Voice(String name, String language, String quality, int sampleRate, List<String> speakers) {
        /** After the colon comes a speaker's name, or else an id. */
        private Optional<String> spell(String asked) {
            if (asked.equalsIgnoreCase(name)) {
                return Optional.of(name);
            }
            if (!asked.regionMatches(true, 0, name + ":", 0, name.length() + 1)) {
                return Optional.empty();
            }
            String speaker = asked.substring(name.length() + 1);
            return speakers.stream()
                    .filter(speaker::equals)
                    .findFirst()
                    .or(() ->
                            speakers.stream().filter(speaker::equalsIgnoreCase).findFirst())
                    .or(() -> speaker.matches("[0-9]{1,9}")
                            ? speakers.stream().skip(Integer.parseInt(speaker)).findFirst()
                            : Optional.empty())
                    .map(found -> name + ":" + found);
        }

        private String summary() {
            if (speakers.isEmpty()) {
                return name;
            }
            int more = speakers.size() - SPEAKERS_SHOWN;
            return name + " (add :SPEAKER, one of "
                    + String.join(", ", speakers.stream().limit(SPEAKERS_SHOWN).toList())
                    + (more > 0 ? " and " + more + " more at /v1/audio/voices)" : ")");
        }
    }

    /**
     * The talkers' name for a voice, or empty if they have no such voice. Null asks for the default. While no talker is
     * up, a name is taken on trust, and the default's is the empty string.
     */
    public Optional<String> resolve(@Nullable String asked) {
        String name = asked == null ? DEFAULT : asked;
        return real(name).or(() -> {
            String target = target(name);
            if (voices.isEmpty()) {
                return Optional.of(target);
            }
            return target.isEmpty() ? Optional.of(voices.getFirst().name()) : real(target);
        });
    }

    /** A model's name chooses the voice if it leads to one, and the request leaves the voice open. */
    public @Nullable String choose(@Nullable String voice, String model) {
        boolean open = voice == null || (!leadsSomewhere(voice) && isGeneric(voice));
        return open && leadsSomewhere(model) ? model : voice;
    }

    /** Why {@link #resolve} found nothing. */
    public String refusal(@Nullable String asked) {
        String name = asked == null ? DEFAULT : asked;
        String target = target(name);
        String shown = target.length() > NAME_SHOWN ? target.substring(0, NAME_SHOWN) + "…" : target;
        return "there is no voice named '" + shown + "'"
                + (target.equals(name) ? "" : ", which the server's settings give for '" + name + "'")
                + "; this server has "
                + String.join(", ", voices.stream().map(Voice::summary).toList());
    }

    /** OpenAI's names and the operator's, each with the voice that it leads to. */
    public Map<String, String> otherNames() {
        Map<String, String> names = new TreeMap<>();
        Stream.of(List.of(DEFAULT), OPENAI_NAMES, aliases.keySet())
                .flatMap(Collection::stream)
                .forEach(name -> resolve(name).ifPresent(voice -> names.put(name, voice)));
        return names;
    }

    /** Every voice, each followed by its speakers. */
    public List<String> names() {
        return voices.stream()
                .flatMap(voice -> Stream.concat(
                        Stream.of(voice.name()),
                        voice.speakers().stream().map(speaker -> voice.name() + ":" + speaker)))
                .toList();
    }

    private Optional<String> real(String name) {
        return voices.stream().flatMap(voice -> voice.spell(name).stream()).findFirst();
    }

    private boolean leadsSomewhere(String name) {
        return !name.equalsIgnoreCase(DEFAULT)
                && (aliases.containsKey(name.toLowerCase(Locale.ROOT))
                        || real(name).isPresent());
    }

    /** Empty for the first voice. */
    private String target(String name) {
        return aliases.getOrDefault(
                name.toLowerCase(Locale.ROOT), isGeneric(name) ? aliases.getOrDefault(DEFAULT, "") : name);
    }

    private static boolean isGeneric(String name) {
        return name.isEmpty() || name.equalsIgnoreCase(DEFAULT) || OPENAI_NAMES.contains(name.toLowerCase(Locale.ROOT));
    }
}
