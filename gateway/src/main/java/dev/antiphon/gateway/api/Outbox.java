package dev.antiphon.gateway.api;

import jakarta.websocket.CloseReason;
import jakarta.websocket.Session;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The events that one socket has yet to send. A thread of its own writes them, so a slow client holds up nothing else. */
final class Outbox {
    /** A minute of PCM, where a client that keeps up has a few seconds. */
    static final int MAX_CHARACTERS = 4 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);

    private interface Write {
        void to(Session socket) throws IOException;
    }

    private final Runnable onOverflow;
    private final BlockingQueue<Write> writes = new LinkedBlockingQueue<>();
    private final AtomicLong characters = new AtomicLong();
    private final CountDownLatch done = new CountDownLatch(1);
    private boolean shut;

    Outbox(Runnable onOverflow) {
        this.onOverflow = onOverflow;
    }

    void open(Session socket) {
        Thread.ofVirtual().name("conversation-outbox").start(() -> {
            try (socket) {
                while (done.getCount() > 0) {
                    writes.take().to(socket);
                }
            } catch (IOException | IllegalStateException | InterruptedException e) {
                LOG.debug("A conversation's socket cannot be written to", e);
            } finally {
                done.countDown();
            }
        });
    }

    /** For the conversation's owner alone, as are {@link #ping} and {@link #close}. */
    void add(String event) {
        if (shut) {
            return;
        }
        if (characters.addAndGet(event.length()) > MAX_CHARACTERS) {
            shut = true;
            writes.clear();
            onOverflow.run();
        } else {
            writes.add(socket -> {
                socket.getBasicRemote().sendText(event);
                characters.addAndGet(-event.length());
            });
        }
    }

    void ping() {
        writes.add(socket -> socket.getBasicRemote().sendPing(ByteBuffer.allocate(0)));
    }

    /** A write that is stuck gives up after Tomcat's 20 s. */
    void close(CloseReason reason) {
        shut = true;
        writes.add(socket -> {
            socket.close(reason);
            done.countDown();
        });
    }

    void awaitClosed(Duration limit) throws InterruptedException {
        done.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    }
}
