package dev.antiphon.eval.suite;

import dev.antiphon.eval.data.Clip;
import dev.antiphon.eval.data.DataSet;
import dev.antiphon.eval.data.DataSets;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.data.Question;
import dev.antiphon.eval.data.Sentence;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.wer.Scripts;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A plan's data, as jobs.
 *
 * @param size how many samples the jobs give
 * @param human clips on which to measure the scorer itself
 */
record Workload(Result.Data data, String language, List<Job> jobs, int size, List<Clip> human) {

    /** @param scratch for media that have to be unpacked */
    static Workload read(Plan plan, Path scratch) {
        DataSets sets = new DataSets(scratch, Objects.requireNonNullElse(plan.limit(), Integer.MAX_VALUE));
        Path path = plan.data();
        Workload own = switch (plan.suite()) {
            case TTS -> speech(plan, sets.sentences(path));
            case ASR ->
                each(
                        plan,
                        sets.clips(path),
                        Clip::text,
                        clip -> SpeechJobs.transcribe(
                                clip, SpeechJobs.RECOGNISER, plan.line().law()));
            case DUPLEX ->
                DataSets.holdsRecordings(path)
                        ? live(plan, sets.recordings(path), Clip::text, Workload::recorded)
                        : live(plan, sets.sentences(path), Sentence::text, line -> voiced(line, plan));
            case GSM8K -> each(plan, sets.problems(path), _ -> "", problem -> Arithmetic.job(problem, plan));
            case MMSU, MMSU_TALKER -> quiz(plan, sets.mmsu(path));
            case MMMU, MMMU_TALKER -> quiz(plan, sets.mmmu(path));
            case VIDEOMME, VIDEOMME_TALKER -> quiz(plan, sets.videoMme(path));
            case VIDEOAMME, VIDEOAMME_TALKER -> quiz(plan, sets.videoAmme(path));
        };
        return plan.humanSpeech() == null ? own : own.beside(sets.clips(plan.humanSpeech()));
    }

    private Workload beside(DataSet<Clip> clips) {
        var files = Stream.concat(data.files().stream(), clips.files().stream()).toList();
        return new Workload(new Result.Data(files, data.digest()), language, jobs, size, clips.items());
    }

    private static <T> Workload each(Plan plan, DataSet<T> set, Function<T, String> text, Function<T, Job> job) {
        return of(
                plan,
                set,
                text,
                set.items().stream().map(job).toList(),
                set.items().size(),
                List.of());
    }

    private static Workload quiz(Plan plan, DataSet<Question> set) {
        return each(plan, set, _ -> "", question -> Quiz.job(question, plan));
    }

    private static Workload speech(Plan plan, DataSet<Sentence> set) {
        List<Sentence> sentences = set.items();
        List<Job> jobs = IntStream.range(0, sentences.size())
                .mapToObj(i -> SpeechJobs.speak(sentences.get(i), plan.seed() + i))
                .toList();
        List<Clip> prompts = sentences.stream()
                .flatMap(sentence -> Stream.ofNullable(sentence.prompt()))
                .distinct()
                .toList();
        return of(plan, set, Sentence::text, jobs, jobs.size(), prompts);
    }

    private static <T> Workload live(
            Plan plan, DataSet<T> set, Function<T, String> text, Function<T, Conversation.Line> line) {
        int turns = Objects.requireNonNullElse(plan.turns(), set.items().size());
        List<Job> jobs = Conversation.of(plan, set.items().stream().map(line).toList(), turns);
        return of(plan, set, text, jobs, turns, List.of());
    }

    private static Conversation.Line recorded(Clip clip) {
        return new Conversation.Line(clip.id(), _ -> clip.audio());
    }

    private static Conversation.Line voiced(Sentence question, Plan plan) {
        Function<Caller, Media> speak = caller -> Recordings.save(
                Recordings.wav(
                        caller.requests().speak(question.text(), plan.seed()).pcm()),
                caller.scratch());
        return new Conversation.Line(question.id(), speak);
    }

    private static <T> Workload of(
            Plan plan, DataSet<T> set, Function<T, String> text, List<Job> jobs, int size, List<Clip> human) {
        String language = Scripts.language(
                plan.language(), plan.data(), set.items().stream().map(text).toList());
        return new Workload(new Result.Data(set.files(), set.digest()), language, jobs, size, human);
    }
}
