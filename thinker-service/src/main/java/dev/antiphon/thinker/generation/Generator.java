package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.serving.StepLoop;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import dev.antiphon.thinker.generation.Request.Purpose;
import dev.antiphon.thinker.vision.PictureRows;
import dev.antiphon.thinker.vision.Vision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A language model that writes many replies at once. Thread-safe. */
public final class Generator implements LanguageModel, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Generator.class);

    /** Enough for {@code <think>} and a blank line, a character at a time. */
    private static final int THINK_TAG_TOKENS = 10;

    /** For each sequence in a step, this many in all are taken before requests are refused. */
    private static final int QUEUE_FACTOR = 4;

    /**
     * What an operator may choose.
     *
     * @param defaultMaxTokens the longest reply to a request that sets no limit
     */
    public record Options(Precision precision, MemoryOptions memory, Drafting drafting, int defaultMaxTokens) {
        Options(Precision precision, MemoryOptions memory, int defaultMaxTokens) {
            this(precision, memory, new Drafting(Drafting.DEFAULT, null, null), defaultMaxTokens);
        }

        Options(Precision precision, int cacheTokens, int defaultMaxTokens) {
            this(precision, new MemoryOptions(null, cacheTokens, null), defaultMaxTokens);
        }
    }

    private final LlamaConfig config;
    private final ChatTemplate template;
    private final Prompter prompter;
    private final SamplingRules rules;
    private final Setup setup;
    private final Capacity capacity;
    private final Tokenizer tokenizer;
    private final TokenBytes tokenBytes;
    private final String name;
    private final @Nullable Vision vision;
    private final Backend backend;
    private final StepLoop<Sequence> loop;

    public Generator(ModelFiles files, Options options, Device device, ComputePool pool) {
        config = LlamaConfig.read(files);
        template = ChatTemplate.read(files);
        prompter = new Prompter(template);
        Defaults defaults = Defaults.read(files);
        options.drafting().check(files);
        var loader = new Loader(files, config, options, device);
        MemoryPlanner.Result memory = loader.plan();
        LOG.info("{}", memory.description());
        capacity = memory.capacity();
        tokenBytes = new TokenBytes(() -> files.json("tokenizer.json"), config.vocabulary());
        tokenizer = Tokenizer.open(files);
        rules = new SamplingRules(
                defaults, stopTokens(defaults), options.defaultMaxTokens(), config.vocabulary(), tokenizer);
        name = files.name();
        vision = config.sees() ? new Vision(files, options.precision(), Vision.Limits.of(device), device, pool) : null;
        backend = device.open();
        try {
            Loader.Loaded model = pool.call(Urgency.NORMAL, () -> false, () -> loader.load(backend, capacity));
            Speculation speculation = model.speculation();
            setup = new Setup(
                    memory.kvType(),
                    capacity.pages(),
                    memory.plan(),
                    options.drafting().name(),
                    speculation == null ? 0 : speculation.window());
            var scheduler = new TokenScheduler(capacity, rules.stopTokens(), speculation);
            loop = new StepLoop<>("thinker-steps", scheduler, model::run, pool, QUEUE_FACTOR * capacity.sequences());
        } catch (RuntimeException e) {
            closeModels();
            throw e;
        }
    }

    /** Fetches every file that loading the model reads. */
    public static void fetch(ModelFiles files) {
        if (LlamaConfig.read(files).sees()) {
            Vision.fetch(files);
        }
        ChatTemplate.read(files);
        Defaults.read(files);
        files.bytes("tokenizer.json");
        Checkpoint.open(files).close();
    }

    /** Writes a short reply, so that the first real one finds everything loaded and compiled. */
    public void warmUp() throws InterruptedException {
        var sampling = new Request.Sampling(1f, 0.9f, 0L, 8);
        try (Generation generation = start(new Request(
                List.of(new Message("user", "Count to ten.")), Tools.NONE, sampling, Purpose.TEXT, false))) {
            while (generation.next() != null) {
                // Only the work matters.
            }
        }
    }

    /** Waits for its pictures to be encoded and queues the request, or throws {@link RefusedException}. */
    @Override
    public Generation start(Request request) {
        if (request.messages().isEmpty() && request.purpose() != Purpose.PREFILL) {
            throw new RefusedException(Reason.INVALID, "there are no messages to reply to");
        }
        long began = System.nanoTime();
        var encoder = PromptEncoder.of(request.messages(), name, tokenizer, vision);
        // An eighth of the context is left for the reply. A prefill drops history to leave as much for the question.
        int limit = request.fitContext() ? capacity.context() * 7 / 8 : Integer.MAX_VALUE;
        int historyLimit = request.purpose() == Purpose.PREFILL ? limit - capacity.context() / 8 : limit;
        ContextFit fit = ContextFit.of(
                request.messages(),
                historyLimit,
                limit,
                messages -> encoder.encode(prompt(request, messages), messages));
        int[] prompt = fit.tokens();
        if (prompt.length >= capacity.context()) {
            throw RefusedException.tooLong("the messages", prompt.length, capacity.context());
        }
        Tools callable = request.purpose() == Purpose.PREFILL ? Tools.NONE : request.tools();
        var sequence = new Sequence(
                prompt, rules.settings(request, capacity.context() - prompt.length), NameGuide.of(callable, tokenizer));
        sequence.cacheSalt = request.cacheSalt();
        boolean ongoing = request.fitContext() && request.purpose() != Purpose.PREFILL;
        sequence.pictures = see(encoder, prompt, request.purpose() != Purpose.TEXT, ongoing);
        sequence.progress.prepared(began, sequence.pictures.towerNanos());
        if (!loop.offer(sequence, ongoing)) {
            sequence.pictures.release();
            throw RefusedException.full();
        }
        var reading = new Generation.Reading(
                new TextDecoder(tokenizer::decode),
                tokenBytes,
                callable,
                request.sampling().stop(),
                startsInThought(request, prompt));
        return new Generation(sequence, reading, fit.dropped());
    }

    @Override
    public Decision decide(List<Message> messages, List<Question> questions, String cacheSalt)
            throws InterruptedException {
        long began = System.nanoTime();
        var encoder = PromptEncoder.of(messages, name, tokenizer, vision);
        var prompt = new DecisionPrompt(messages, prompter, encoder, capacity.context());
        List<Probe> probes = new ArrayList<>();
        for (Question question : questions) {
            // Hundreds of questions, each with hundreds of labels, take seconds to tokenize.
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            probes.add(prompt.firstProbe(probes.size(), question, Wording.of(question, config)));
        }
        var decision = new Decision(prompt.shared(), probes, loop, capacity);
        decision.cacheSalt = cacheSalt;
        decision.pictures = see(encoder, prompt.shared(), false, false);
        decision.progress.prepared(began, decision.pictures.towerNanos());
        return decision;
    }

    @Override
    public Setup setup() {
        return setup;
    }

    public boolean sees() {
        return vision != null;
    }

    public Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>(loop.counters());
        counters.put("kv_pages_total", (long) capacity.pages());
        counters.putAll(setup.memory().counters());
        counters.put("graph_replays", backend.graphReplays());
        counters.put("vector_kernel_calls", backend.vectorKernelCalls());
        if (vision != null) {
            counters.putAll(vision.counters());
        }
        return counters;
    }

    /** The size of the KV cache, whether it was chosen or planned. */
    public int cacheTokens() {
        return capacity.cacheTokens();
    }

    public KvType kvType() {
        return setup.kvType();
    }

    public MemoryPlan memoryPlan() {
        return setup.memory();
    }

    @Override
    public void close() {
        loop.close();
        closeModels();
    }

    private void closeModels() {
        if (vision != null) {
            vision.close();
        }
        backend.close();
        tokenizer.close();
    }

    private String prompt(Request request, List<Message> messages) {
        return request.purpose() == Purpose.PREFILL
                ? prompter.beforeNextMessage(messages, request.tools())
                : prompter.forReply(messages, request.tools());
    }

    /**
     * Decoding hides special tokens. A model whose tags are special would never be seen to close the block, so the tokens
     * must show the tag; and a user's own tag could seem to come last, so the prompt's text must too.
     */
    private boolean startsInThought(Request request, int[] prompt) {
        int[] tail = Arrays.stream(prompt, Math.max(0, prompt.length - THINK_TAG_TOKENS), prompt.length)
                .filter(token -> token >= 0)
                .toArray();
        return request.purpose() != Purpose.PREFILL
                && ThinkFilter.isOpenedBy(tokenizer.decode(tail))
                && ThinkFilter.isOpenedBy(prompter.forReply(request.messages(), request.tools()));
    }

    /** The tower does no work for a request that the queue would refuse. */
    private PictureRows see(PromptEncoder encoder, int[] prompt, boolean live, boolean ongoing) {
        if (Arrays.stream(prompt).anyMatch(token -> token < 0) && !loop.hasRoom(ongoing)) {
            throw RefusedException.full();
        }
        return encoder.see(prompt, live);
    }

    /** Fine-tuned models often name their end of turn in the tokenizer's settings alone. */
    private Set<Integer> stopTokens(Defaults defaults) {
        Set<Integer> tokens = new HashSet<>(defaults.stopTokens());
        if (!template.endOfTurn().isEmpty()) {
            tokens.add(tokenizer.tokenId(template.endOfTurn()));
        }
        return tokens;
    }
}
