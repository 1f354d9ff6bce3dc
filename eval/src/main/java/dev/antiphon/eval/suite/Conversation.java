package dev.antiphon.eval.suite;

import dev.antiphon.audio.Audio;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.LiveCall;
import dev.antiphon.eval.client.LiveTurn;
import dev.antiphon.eval.data.Media;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A few turns of {@code duplex} on one socket. */
record Conversation(Plan plan, List<Line> lines, long seed) implements Job {
    static final int TURNS = 4;

    /** @param audio its recording, which for a written question the server's voice has to make */
    record Line(String id, Function<Caller, Media> audio) {}

    /** Goes round the lines until there are that many turns. */
    static List<Job> of(Plan plan, List<Line> lines, int turns) {
        List<Line> all = IntStream.range(0, turns)
                .mapToObj(turn -> {
                    Line line = lines.get(turn % lines.size());
                    int round = turn / lines.size() + 1;
                    return round == 1 ? line : new Line(line.id + "#" + round, line.audio);
                })
                .toList();
        return IntStream.iterate(0, first -> first < turns, first -> first + TURNS)
                .<Job>mapToObj(first ->
                        new Conversation(plan, all.subList(first, Math.min(turns, first + TURNS)), seedOf(plan, first)))
                .toList();
    }

    /** That of the conversation which holds this turn, counted from 0. */
    static long seedOf(Plan plan, int turn) {
        return plan.seed() + turn / TURNS;
    }

    @Override
    public void run(Caller caller, Consumer<Trial> trials) throws InterruptedException {
        var options = new LiveCall.Options(
                caller.voice(), caller.language(), seed, plan.line().law(), plan.maxTokens());
        try (LiveCall call = new LiveCall(caller.server(), options)) {
            for (Line line : lines) {
                List<Media> said = new ArrayList<>();
                LiveTurn turn = new LiveTurn();
                Trial trial = Trial.of(line.id, said, () -> {
                    said.add(line.audio.apply(caller));
                    Audio speech = Recordings.decode(said.getFirst(), Connection.SAMPLE_RATE);
                    return call.say(speech, turn);
                });
                trials.accept(trial.asking(turn.heard()).spoken());
            }
        }
    }
}
