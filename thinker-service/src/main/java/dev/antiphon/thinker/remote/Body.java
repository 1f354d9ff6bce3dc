package dev.antiphon.thinker.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a response, each by a deadline, which the JDK's own readers cannot keep. It asks for more only when it
 * has run out, so a slow reader slows the server. One thread reads it.
 */
final class Body implements Flow.Subscriber<List<ByteBuffer>>, AutoCloseable {
    /** In bytes: of a line, and of all that is read as one piece. */
    static final int LONGEST = 8 << 20;

    private sealed interface Arrival {}

    private record Bytes(List<ByteBuffer> buffers) implements Arrival {}

    private enum End implements Arrival {
        WHOLE,
        CUT
    }

    private final RemoteServer server;
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final Queue<String> lines = new ArrayDeque<>();
    private final ByteArrayOutputStream partLine = new ByteArrayOutputStream();
    private boolean afterReturn;
    private @Nullable End end;
    private volatile boolean over;

    Body(RemoteServer server) {
        this.server = server;
    }

    static UpstreamException cut(RemoteServer server) {
        return new UpstreamException(Fault.BROKEN, server + " broke off in the middle of its reply");
    }

    static UpstreamException oversized(RemoteServer server) {
        return new UpstreamException(Fault.BROKEN, server + " sent more than " + (LONGEST >> 20) + " MiB in one piece");
    }

    /** Null after the last. */
    @Nullable
    String line(Deadline deadline) throws InterruptedException {
        while (lines.isEmpty() && end == null) {
            // Checked first, so that a server which sends only filler cannot go on for ever.
            long left = deadline.nanosLeft();
            switch (left > 0 ? arrivals.poll(left, TimeUnit.NANOSECONDS) : null) {
                case null -> throw deadline.missedBy(server);
                case Bytes bytes -> {
                    bytes.buffers().forEach(this::split);
                    subscription.join().request(1);
                }
                case End how -> {
                    end = how;
                    if (how == End.WHOLE && partLine.size() > 0) {
                        endLine();
                    }
                }
            }
        }
        if (lines.isEmpty() && end == End.CUT) {
            throw cut(server);
        }
        return lines.poll();
    }

    String rest(Deadline deadline) throws InterruptedException {
        StringBuilder text = new StringBuilder();
        for (String line = line(deadline); line != null; line = line(deadline)) {
            if (text.append(line).append('\n').length() > LONGEST) {
                throw oversized(server);
            }
        }
        return text.toString();
    }

    /** For a response whose last bytes may be on their way: if they come, its connection is used again. */
    void closeSoon() {
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(this::close);
    }

    /** Drops the connection unless the response has ended, which is how a server is told to stop. */
    @Override
    public void close() {
        if (!over) {
            var _ = subscription.thenAccept(Flow.Subscription::cancel);
        }
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        arrivals.add(new Bytes(buffers));
    }

    @Override
    public void onError(Throwable cause) {
        over = true;
        arrivals.add(End.CUT);
    }

    @Override
    public void onComplete() {
        over = true;
        arrivals.add(End.WHOLE);
    }

    private void split(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (next != '\r' && next != '\n') {
                partLine.write(next);
            } else if (next == '\r' || !afterReturn) {
                endLine();
            }
            afterReturn = next == '\r';
        }
        if (partLine.size() > LONGEST) {
            throw oversized(server);
        }
    }

    private void endLine() {
        String line = partLine.toString(UTF_8);
        lines.add(line.startsWith("\uFEFF") ? line.substring(1) : line);
        partLine.reset();
    }
}
