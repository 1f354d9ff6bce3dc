package dev.antiphon.eval.data;

import dev.antiphon.eval.data.MediaFiles.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of each set of questions, as it is published. */
final class Questions {
    private static final Pattern SOLUTION =
            Pattern.compile("(?s)(?:.*####)?\\s*\\$?(-?(?:\\d{1,3}(?:,\\d{3})+|\\d+)(?:\\.\\d+)?)");
    private static final Pattern LETTER = Pattern.compile("\\(?([A-Za-z])[.)]?");
    private static final Pattern PICTURE = Pattern.compile("<image\\s*(\\d+)>");
    private static final Pattern MMMU_ID = Pattern.compile("(?:dev|validation|test)_(.+)_\\d+");
    private static final int MMMU_PICTURES = 7;

    private final MediaFiles media;

    Questions(MediaFiles media) {
        this.media = media;
    }

    static Problem gsm8k(Row row, String position) {
        String question = row.required("question");
        String answer = row.required("answer");
        Matcher solution = SOLUTION.matcher(answer);
        if (!solution.matches()) {
            throw row.fault("the answer must end in #### and a number, but ends "
                    + Inputs.quote(answer.substring(Math.max(0, answer.length() - 30))));
        }
        return new Problem(
                row.text("id", position),
                question,
                new BigDecimal(solution.group(1).replace(",", "")));
    }

    /** Some questions have two or three choices, and the rest are null, empty or pandas's "nan". */
    Question mmsu(Row row, String position) {
        String question = row.required("question");
        String answer = row.required("answer_gt");
        List<String> options = Stream.of("choice_a", "choice_b", "choice_c", "choice_d")
                .map(column -> column.equals("choice_a") ? row.required(column) : row.text(column))
                .filter(choice -> !choice.isEmpty() && !choice.equals("nan"))
                .toList();
        // Choices may differ in nothing but the case or the commas that mark a stress or a pause.
        List<String> answers = Stream.<UnaryOperator<String>>of(UnaryOperator.identity(), Questions::wordsOnly)
                .map(form -> IntStream.range(0, options.size())
                        .filter(i -> form.apply(options.get(i)).equals(form.apply(answer)))
                        .mapToObj(Questions::letter)
                        .toList())
                .filter(letters -> !letters.isEmpty())
                .findFirst()
                .orElseGet(() -> unanswerable(row, answer));
        Media audio =
                media.required(row, !row.has("audio") && row.has("audio_path") ? "audio_path" : "audio", Kind.AUDIO);
        return new Question(row.text("id", position), question, options, answers, row.text("category"), List.of(audio));
    }

    /** Other harnesses keep such a question and count it wrong, so accuracies are over the same questions. */
    private static List<String> unanswerable(Row row, String answer) {
        String cause = "answer_gt must be the text of a choice, but is " + Inputs.quote(answer);
        if (LETTER.matcher(answer).matches()) {
            throw row.fault(cause);
        }
        System.err.println("antiphon: "
                + row.fault(cause + "; every reply to it counts as wrong").getMessage());
        return List.of(answer);
    }

    Question mmmu(Row row, String position) {
        String question = row.required("question");
        String answer = row.required("answer");
        if (answer.equals("?")) {
            throw row.fault("the answer is withheld, as in the test split; use the validation split");
        }
        if (!row.has("options")) {
            throw row.missing("options");
        }
        List<Media> pictures = new ArrayList<>();
        Map<String, Integer> places = new HashMap<>();
        for (int n = 1; n <= MMMU_PICTURES; n++) {
            if (media.optional(row, "image_" + n, Kind.IMAGE).map(pictures::add).isPresent()) {
                places.put(String.valueOf(n), pictures.size());
            }
        }
        UnaryOperator<String> renumber = text -> PICTURE.matcher(text).replaceAll(tag -> {
            if (!places.containsKey(tag.group(1))) {
                throw row.fault("the question shows " + tag.group() + ", but image_" + tag.group(1) + " is empty");
            }
            return "<image " + places.get(tag.group(1)) + ">";
        });
        List<String> options = row.list("options").stream().map(renumber).toList();
        String id = row.text("id", position);
        Matcher subject = MMMU_ID.matcher(id);
        return new Question(
                id,
                renumber.apply(question),
                options,
                options.isEmpty() ? accepted(answer) : List.of(chosen(row, options)),
                subject.matches() ? subject.group(1) : "",
                List.copyOf(pictures));
    }

    Question videoMme(Row row, String position) {
        return aboutVideo(row, position, row.required("question"), List.of(video(row)));
    }

    Question videoAmme(Row row, String position) {
        return aboutVideo(row, position, "", List.of(video(row), media.required(row, "audio_path", Kind.AUDIO)));
    }

    private static Question aboutVideo(Row row, String position, String text, List<Media> shown) {
        List<String> lettered = row.list("options");
        if (lettered.isEmpty()) {
            throw row.missing("options");
        }
        // Only its own letter goes, so that the first option may be "B. B. King".
        List<String> options = IntStream.range(0, lettered.size())
                .mapToObj(i -> lettered.get(i).replaceFirst("^\\(?" + Pattern.quote(letter(i)) + "[.)]\\s*(?=\\S)", ""))
                .toList();
        return new Question(
                row.text("question_id", position),
                text,
                options,
                List.of(chosen(row, options)),
                row.text("domain"),
                shown);
    }

    /** Video-AMME may point into Video-MME's folder, and Video-MME's first edition names only YouTube's id. */
    private Media video(Row row) {
        if (row.text("video_path").isEmpty() && !row.text("source_video_path").isEmpty()) {
            return media.required(row, "source_video_path", Kind.VIDEO);
        }
        return !row.has("video_path") && row.has("videoid")
                ? MediaFiles.named(row, "data/" + row.required("videoid") + ".mp4", Kind.VIDEO)
                : media.required(row, "video_path", Kind.VIDEO);
    }

    /** An open question may list several answers, while one such as [0, 1] is an interval. */
    private static List<String> accepted(String answer) {
        return PythonList.parse(answer)
                .filter(_ -> answer.contains("'") || answer.contains("\""))
                .orElse(List.of(answer));
    }

    private static String chosen(Row row, List<String> options) {
        String answer = row.required("answer");
        Matcher letter = LETTER.matcher(answer);
        String chosen = letter.matches() ? letter.group(1).toUpperCase(Locale.ROOT) : "";
        if (chosen.isEmpty() || chosen.charAt(0) - 'A' >= options.size()) {
            throw row.fault("the answer must be a letter from A to " + letter(options.size() - 1) + ", but is "
                    + Inputs.quote(answer));
        }
        return chosen;
    }

    private static String letter(int index) {
        return Character.toString('A' + index);
    }

    private static String wordsOnly(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", " ").strip();
    }
}
