package dev.antiphon.codec2wav.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.codec2wav.qwen.QwenCodec;
import dev.antiphon.codec2wav.stream.PassQueue.Request;
import dev.antiphon.stage.flow.Pacing;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PassQueueTest {
    private final PassQueue queue = new PassQueue(8);

    @Test
    void passesGoByUrgencyAndThenByWhatTheListenerHasInHand() throws InterruptedException {
        Request file = add(2, 5000, OptionalLong.empty(), false);
        Request rich = add(4, 5000, OptionalLong.of(3000), false);
        Request richest = add(2, 5000, OptionalLong.of(4000), false);
        Request first = add(1, 0, OptionalLong.empty(), false);
        first.deadline().pacing().update(OptionalLong.empty(), OptionalLong.of(10_000));
        Request poorer = add(6, 5000, OptionalLong.of(900), false);
        Request low = add(1, 5000, OptionalLong.of(300), false);
        Request dry = add(1, 5000, OptionalLong.of(0), false);

        assertThat(queue.take().requests()).containsExactly(dry, low);
        assertThat(queue.take().requests()).containsExactly(first);
        assertThat(queue.take().requests()).containsExactly(poorer, richest);
        assertThat(queue.take().requests()).containsExactly(rich);
        assertThat(queue.take().requests()).containsExactly(file);
    }

    @Test
    void contextIsSkimmedApartAndAWithdrawnChunkNeverRuns() throws InterruptedException {
        Request context = add(2, 0, OptionalLong.empty(), true);
        queue.withdraw(add(1, 0, OptionalLong.empty(), false));
        Request sound = add(1, 0, OptionalLong.empty(), false);

        assertThat(queue.take().requests()).containsExactly(context);
        assertThat(queue.take().requests()).containsExactly(sound);
    }

    @Test
    void closingLeavesNoStreamWaiting() {
        Request waiting = add(1, 0, OptionalLong.empty(), false);
        queue.close();

        assertThat(waiting.samples()).isCancelled();
        assertThatThrownBy(() -> queue.add(waiting)).isInstanceOf(CancellationException.class);
    }

    private Request add(int frames, long madeMs, OptionalLong bufferedMs, boolean skimmed) {
        Pacing pacing = new Pacing(() -> 0);
        pacing.update(bufferedMs, OptionalLong.empty());
        var request = new Request(
                new QwenCodec.Chunk(0, 0, new int[0]),
                frames,
                skimmed,
                new Deadline(pacing, madeMs),
                new CompletableFuture<>());
        queue.add(request);
        return request;
    }
}
