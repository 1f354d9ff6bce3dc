package dev.antiphon.codec2wav.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.codec2wav.vocoder.Range;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SharedVocoderTest {
    private final ComputePool pool = new ComputePool(2);
    private final List<Integer> decoded = new CopyOnWriteArrayList<>();
    private final CountDownLatch zeroMayEnd = new CountDownLatch(1);

    /** Notes each chunk's first frame. Chunk 0 goes on until it is let end, or cancelled. */
    private final SharedVocoder shared = new SharedVocoder(
            new Vocoder() {
                @Override
                public float[] decode(PhraseFrames phrase, Range frames) {
                    while (frames.start() == 0 && zeroMayEnd.getCount() > 0) {
                        ComputePool.checkpoint();
                        LockSupport.parkNanos(100_000);
                    }
                    decoded.add(frames.start());
                    return new float[0];
                }

                @Override
                public void close() {}
            },
            pool);

    private record Stream(Thread thread, FutureTask<float[]> chunk) {}

    @AfterEach
    void close() {
        shared.close();
        pool.close();
    }

    @Test
    void theMostUrgentStreamGoesNextAndEqualsKeepTheirOrder() throws Exception {
        List<Stream> streams = List.of(
                start(0, Urgency.FIRST_AUDIO),
                start(1, Urgency.NORMAL),
                start(2, Urgency.FIRST_AUDIO),
                start(3, Urgency.NORMAL),
                start(4, Urgency.RUNNING_DRY));

        zeroMayEnd.countDown();
        for (Stream stream : streams) {
            stream.chunk().get();
        }

        assertThat(decoded).containsExactly(0, 4, 2, 1, 3);
    }

    @Test
    void aChunkWithTimeToSpareGivesWayAndIsDoneLater() throws Exception {
        Stream relaxed = start(0, Urgency.NORMAL);

        start(1, Urgency.FIRST_AUDIO).chunk().get();
        zeroMayEnd.countDown();
        relaxed.chunk().get();

        assertThat(decoded).containsExactly(1, 0);
    }

    @Test
    void cancelledStreamsLeaveTheVocoderFree() throws Exception {
        Stream running = start(0, Urgency.NORMAL);
        Stream waiting = start(1, Urgency.NORMAL);
        Stream last = start(2, Urgency.NORMAL);

        waiting.thread().interrupt();
        assertThatThrownBy(waiting.chunk()::get).hasCauseInstanceOf(InterruptedException.class);
        running.thread().interrupt();
        last.chunk().get();

        assertThat(decoded).containsExactly(2);
    }

    /** Returns once the stream has taken its place. */
    private Stream start(int frame, Urgency urgency) throws InterruptedException {
        PhraseFrames phrase = new PhraseFrames(5, new float[5], new float[0]);
        FutureTask<float[]> chunk =
                new FutureTask<>(() -> shared.decode(phrase, new Range(frame, frame + 1), () -> urgency));
        Thread thread = Thread.ofPlatform().start(chunk);
        while (thread.getState() == Thread.State.RUNNABLE || thread.getState() == Thread.State.BLOCKED) {
            Thread.sleep(1);
        }
        return new Stream(thread, chunk);
    }
}
