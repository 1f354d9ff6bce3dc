package dev.antiphon.eval.bench;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.LiveCall;
import dev.antiphon.eval.client.Timed;
import dev.antiphon.eval.client.TimedRequests;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a sweep's callers. All that can be decoded or encoded beforehand is, so that it costs no point anything. */
final class Callers {
    private static final int MOST_LANES = 8;
    private static final int UPLOAD_RATE = 16_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Upload(byte[] wav, double audioMs) {}

    private final SweepPlan plan;
    private final Bodies bodies;
    private final Material material;
    /** Each has one thread that reads all its sockets, so the callers are shared out among several. */
    private final List<TimedRequests> lanes;

    Callers(SweepPlan plan, Target target, Material material) {
        this.plan = plan;
        this.material = material;
        bodies = new Bodies(plan, target);
        lanes = Stream.generate(() -> new TimedRequests(target.server().another(plan.timeout())))
                .limit(Math.min(MOST_LANES, Runtime.getRuntime().availableProcessors()))
                .toList();
    }

    /** Gives a caller for each number. */
    IntFunction<Caller> prepare() {
        Function<TimedRequests, Caller> maker = switch (plan.kind()) {
            case CHAT -> {
                IntFunction<Map<String, Object>> body = chatBodies();
                yield lane -> (n, dueAt) -> whole(lane.chat(body.apply(n), dueAt));
            }
            case SPEECH -> lane -> (n, dueAt) -> whole(lane.speech(bodies.speech(pick(material.texts(), n)), dueAt));
            case TRANSCRIPTION -> uploaders();
            case LIVE -> {
                List<LiveCall.Line> lines = material.clips(Connection.SAMPLE_RATE, this::spoken).stream()
                        .map(clip -> new LiveCall.Line(clip, null))
                        .toList();
                yield lane -> new Talker(lane.server(), lines);
            }
        };
        return caller -> maker.apply(pick(lanes, caller));
    }

    private IntFunction<Map<String, Object>> chatBodies() {
        if (material.recordings().isEmpty()) {
            return n -> bodies.chat(pick(material.texts(), n));
        }
        List<String> wavs = material.clips(UPLOAD_RATE, this::spoken).stream()
                .map(clip -> Base64.getEncoder().encodeToString(Wav.write(clip)))
                .toList();
        return n -> bodies.spokenChat(pick(wavs, n));
    }

    private Function<TimedRequests, Caller> uploaders() {
        List<Upload> uploads = material.clips(UPLOAD_RATE, this::spoken).stream()
                .map(clip -> new Upload(Wav.write(clip), 1000 * clip.seconds()))
                .toList();
        Map<String, String> fields = bodies.transcription();
        return lane -> (n, dueAt) -> lane.transcription(fields, pick(uploads, n).wav, pick(uploads, n).audioMs, dueAt);
    }

    private Audio spoken(String text) {
        try {
            return new Audio(Pcm16.toFloats(lanes.getFirst().pcm(bodies.clip(text))), Connection.SAMPLE_RATE);
        } catch (ClientException e) {
            throw new ClientException(
                    "the server could not speak the clips, so give recordings with --data: " + e.getMessage());
        }
    }

    /** An empty reply would be the quickest of all. */
    private Timed whole(Timed timed) {
        if (plan.speaks() ? timed.timing().playback() == null : timed.timing().ttftMs() == null) {
            throw new ClientException(plan.speaks() ? "nothing was spoken" : "the reply was empty");
        }
        return timed;
    }

    private static <T> T pick(List<T> items, int number) {
        return items.get(number % items.size());
    }

    private final class Talker implements Caller {
        private final Connection server;
        private final List<LiveCall.Line> lines;
        private @Nullable LiveCall call;
        private int turns;

        Talker(Connection server, List<LiveCall.Line> lines) {
            this.server = server;
            this.lines = lines;
        }

        @Override
        public Timed ask(int number, @Nullable Double dueAt) throws InterruptedException {
            if (Objects.equals(turns, plan.content().turns())) {
                close();
            }
            if (call == null) {
                call = new LiveCall(server, bodies.target().model(), bodies.session());
            }
            turns++;
            return whole(call.time(pick(lines, number), dueAt));
        }

        @Override
        public void close() {
            if (call != null) {
                call.close();
            }
            call = null;
            turns = 0;
        }
    }
}
