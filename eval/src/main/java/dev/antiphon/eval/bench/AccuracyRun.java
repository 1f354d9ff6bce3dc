package dev.antiphon.eval.bench;

import dev.antiphon.eval.Places;
import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.client.Timed;
import dev.antiphon.eval.client.TimedRequests;
import dev.antiphon.eval.data.DataSet;
import dev.antiphon.eval.data.Problem;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.result.Sweep;
import dev.antiphon.eval.suite.Arithmetic;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Asks the problems of {@code gsm8k}, and logs each request's finish reason and tokens. */
final class AccuracyRun {
    private AccuracyRun() {}

    static Sweep.Accuracy of(DataSet<Problem> set, TimedRequests requests, Bodies bodies, int wantedConcurrency)
            throws InterruptedException {
        List<Problem> problems = set.items();
        int size = problems.size();
        var marked = new AtomicReferenceArray<Sample>(size);
        Caller asker = (number, _) -> {
            Problem problem = problems.get(number);
            try {
                Reply reply = requests.answer(bodies.problem(Arithmetic.messages(problem)));
                Sample.Answer answer = Arithmetic.mark(reply.text(), problem.answer());
                marked.set(
                        number,
                        new Sample(
                                problem.id(),
                                null,
                                problem.question(),
                                null,
                                null,
                                answer,
                                reply.timing(),
                                reply.usage()));
                return new Timed(reply.timing(), null, null);
            } catch (RuntimeException e) {
                String error = Places.without(String.valueOf(e.getMessage()));
                marked.set(number, new Sample(problem.id(), null, problem.question(), error, null, null, null, null));
                throw e;
            }
        };
        int concurrency = Math.min(wantedConcurrency, size);
        var _ = new Loop(_ -> asker).closed(concurrency, Double.POSITIVE_INFINITY, size, 0);
        List<Sample> samples = IntStream.range(0, size).mapToObj(marked::get).toList();
        return new Sweep.Accuracy(
                Material.data(set),
                concurrency,
                share(samples, answer -> Boolean.TRUE.equals(answer.strictlyCorrect())),
                share(samples, Sample.Answer::correct),
                (int) samples.stream().filter(sample -> sample.error() != null).count(),
                samples);
    }

    private static double share(List<Sample> samples, Predicate<Sample.Answer> right) {
        return (double) samples.stream()
                        .filter(sample -> sample.answer() != null && right.test(sample.answer()))
                        .count()
                / samples.size();
    }
}
