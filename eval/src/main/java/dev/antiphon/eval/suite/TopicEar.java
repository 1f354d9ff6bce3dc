package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.client.ScoreFeed;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Picks a run's own turns from the scored topic. Others' turns and repeats are passed over. */
final class TopicEar implements Ear {
    /** For the next score, beyond the length of the longest speech. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final ScoreFeed feed;
    private final Ear fallback;

    /** It hears the turns that are spoken from now on, and leaves to the fallback those that get no score in time. */
    TopicEar(ScoreFeed feed, Ear fallback) {
        this.fallback = fallback;
        this.feed = feed;
        feed.skipToEnd();
    }

    @Override
    public void hear(List<Reply> replies, BiConsumer<String, String> heard, BiConsumer<String, String> failed)
            throws InterruptedException {
        Set<String> awaited = new HashSet<>(replies.stream().map(Reply::turnId).toList());
        long longestBytes =
                replies.stream().mapToLong(reply -> reply.pcm().length).max().orElse(0);
        Duration limit = PATIENCE.plusSeconds(longestBytes / 2 / Connection.SAMPLE_RATE);
        String why = "no score came within " + limit.toSeconds() + " s";
        try {
            for (long last = System.nanoTime(); !awaited.isEmpty() && System.nanoTime() - last < limit.toNanos(); ) {
                Optional<ScoreFeed.Hearing> own = feed.pollHearing().filter(score -> awaited.remove(score.turnId()));
                if (own.isPresent()) {
                    report(own.get(), heard, failed);
                    last = System.nanoTime();
                }
            }
        } catch (ClientException e) {
            why = String.valueOf(e.getMessage());
        }
        if (!awaited.isEmpty()) {
            System.err.println(RouteEar.NOTICE + why);
            fallback.hear(
                    replies.stream()
                            .filter(reply -> awaited.contains(reply.turnId()))
                            .toList(),
                    heard,
                    failed);
        }
    }

    @Override
    public void close() {
        feed.close();
    }

    private static void report(
            ScoreFeed.Hearing score, BiConsumer<String, String> heard, BiConsumer<String, String> failed) {
        if (score.unscoredReason().isEmpty()) {
            heard.accept(score.turnId(), score.transcript());
        } else {
            failed.accept(score.turnId(), score.unscoredReason());
        }
    }
}
