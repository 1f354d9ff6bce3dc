package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.generation.Decision;
import dev.antiphon.thinker.generation.Generation;
import dev.antiphon.thinker.generation.LanguageModel;
import dev.antiphon.thinker.generation.Message;
import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Question;
import dev.antiphon.thinker.generation.RefusedException;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.generation.Reply;
import dev.antiphon.thinker.generation.Request;
import dev.antiphon.thinker.generation.Request.Purpose;
import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Has an OpenAI-compatible server write the replies. It may be made before the server is up. Thread-safe. */
public final class RemoteModel implements LanguageModel, AutoCloseable {
    /**
     * What an operator may choose.
     *
     * @param stallTimeout the longest wait between two tokens
     * @param defaultMaxTokens the longest reply to a request that sets no limit; null leaves that to the server
     * @param prefill whether a prefill goes to the server, or only fits the messages
     * @param startsInThought whether the chat template opens a {@code <think>} block for the model
     * @param cacheSalt whether to send {@code cache_salt}, which vLLM heeds and some servers refuse
     * @param extraBody fields to add to every request; never changed
     */
    public record Options(
            Duration firstTokenTimeout,
            Duration stallTimeout,
            int maxRequests,
            @Nullable Integer defaultMaxTokens,
            boolean prefill,
            boolean startsInThought,
            boolean cacheSalt,
            ObjectNode extraBody) {}

    private final Options options;
    private final Upstream upstream;
    private final Watch watch;
    private final Sizer sizer = new Sizer();
    private final Semaphore places;
    private final Books books = new Books();
    private final LongAdder requests = new LongAdder();
    private final LongAdder overflows = new LongAdder();

    public RemoteModel(RemoteServer server, Options options) throws InterruptedException {
        this.options = options;
        places = new Semaphore(options.maxRequests());
        upstream = new Upstream(server);
        watch = new Watch(upstream);
    }

    /** Waits for the server to take the request, or throws {@link UpstreamException}. */
    @Override
    public Reply start(Request request) throws InterruptedException {
        if (request.messages().isEmpty() && request.purpose() != Purpose.PREFILL) {
            throw new RefusedException(Reason.INVALID, "there are no messages to reply to");
        }
        Served served = watch.served();
        Prompt prompt = new Prompt(request, sizer);
        if (request.fitContext() && served.contextTokens() != null) {
            prompt.fit(served.contextTokens());
        }
        if (request.purpose() == Purpose.PREFILL && !options.prefill()) {
            return new Unsent(new Generation.Summary(false, 0, 0, 0, prompt.dropped()));
        }
        if (!places.tryAcquire()) {
            throw new RefusedException(Reason.FULL, "the thinker is at capacity");
        }
        try {
            return new RemoteReply(open(served.model(), request, prompt), options, books);
        } catch (InterruptedException | RuntimeException e) {
            books.closed();
            if (e instanceof UpstreamException failure) {
                books.failed(failure);
            }
            throw e;
        }
    }

    /** The chat protocol gives only the few likeliest tokens, and has no common way to begin the answer. */
    @Override
    public Decision decide(List<Message> messages, List<Question> questions, String cacheSalt) {
        throw new RefusedException(
                Reason.INVALID,
                "a remote thinker cannot make decisions, which need the model's own logits;"
                        + " give --thinker a model's name or folder");
    }

    /** Empty until the server has been reached, unless the operator named it. */
    public String model() {
        return watch.model();
    }

    /** Why the server could not have replied when it was last asked. */
    public Optional<String> problem() {
        return watch.problem();
    }

    public Map<String, Long> counters() {
        return Map.of("upstream_requests", requests.sum(), "upstream_overflows", overflows.sum());
    }

    @Override
    public void close() {
        watch.close();
        upstream.close();
    }

    /** Only the server can count tokens, so a conversation that it finds too long is cut down and sent again. */
    private RemoteReply.Opened open(String model, Request request, Prompt prompt) throws InterruptedException {
        Deadline firstToken = Deadline.after(options.firstTokenTimeout());
        Integer maxTokens = maxTokens(request);
        boolean limited = maxTokens != null;
        while (true) {
            ObjectNode body = ChatBody.of(model, prompt.messages(), request, options.extraBody());
            if (options.cacheSalt() && !request.cacheSalt().isEmpty()) {
                body.put("cache_salt", request.cacheSalt());
            }
            if (limited) {
                body.put("max_tokens", maxTokens);
            }
            try {
                requests.increment();
                Chunks chunks = upstream.chat(body, firstToken);
                return new RemoteReply.Opened(upstream.server, request, prompt, chunks, firstToken);
            } catch (UpstreamException e) {
                if (e.fault() != Fault.TOO_LONG) {
                    throw e;
                }
                overflows.increment();
                if (limited && request.purpose() != Purpose.PREFILL) {
                    // vLLM refuses a limit beyond the room that is left. That room is then the tighter limit.
                    limited = false;
                } else if (request.fitContext() && prompt.shrink()) {
                    limited = maxTokens != null;
                } else {
                    throw e;
                }
            }
        }
    }

    private @Nullable Integer maxTokens(Request request) {
        if (request.purpose() == Purpose.PREFILL) {
            // Not every server takes 0.
            return 1;
        }
        Integer asked = request.sampling().maxTokens();
        return asked == null ? options.defaultMaxTokens() : asked;
    }

    private final class Books implements RemoteReply.Ledger {
        @Override
        public void failed(UpstreamException failure) {
            if (failure.fault() != Fault.BUSY && failure.fault() != Fault.TOO_LONG) {
                watch.doubt();
            }
        }

        @Override
        public void closed() {
            places.release();
        }
    }

    private record Unsent(Generation.Summary summary) implements Reply {
        @Override
        public @Nullable Output next() {
            return null;
        }

        @Override
        public void close() {}
    }
}
