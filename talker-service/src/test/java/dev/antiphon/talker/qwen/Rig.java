package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.TopK;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.talker.drain.DrainPolicy;
import dev.antiphon.talker.drain.Drains;
import dev.antiphon.talker.drain.SilenceTable;
import dev.antiphon.talker.reading.Lexicon;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** A checkpoint on a device without the step thread, so that a test takes each step itself. */
final class Rig implements AutoCloseable {
    final QwenConfig config;
    final Backend backend;
    final Tokenizer tokenizer;
    final FrameModel model;
    final FrameRunner runner;
    final FrameScheduler scheduler;

    private final Prompts prompts;
    private final Drains drains;

    /** @param silence null for none */
    record Setup(boolean greedy, int rows, int frames, int kvTokens, SilenceTable silence) {
        Setup(boolean greedy, int rows, int frames) {
            this(greedy, rows, frames, 1024, null);
        }
    }

    Rig(Device device, Path folder, Setup setup) {
        this(device, folder, setup, UnaryOperator.identity());
    }

    Rig(Device device, Path folder, Setup setup, UnaryOperator<Capacity> change) {
        QwenTtsFiles files = files(folder);
        QwenConfig read = QwenConfig.read(files.talker());
        config = setup.greedy() ? greedy(read) : read;
        Capacity capacity = change.apply(Capacity.of(device, config, setup.rows(), setup.frames(), setup.kvTokens()));
        drains = new Drains(DrainPolicy.OWED_TEXT, 12.5, config.stopToken(), QwenConfig.FEWEST_FRAMES, setup.silence());
        tokenizer = files.openTokenizer(config.textVocabulary());
        prompts = new Prompts(files.talker(), config, tokenizer);
        backend = device.open();
        try (Checkpoint checkpoint = Checkpoint.open(files.talker())) {
            model = new FrameModel(backend, config, QwenWeights.load(checkpoint, config, backend), capacity, drains);
        }
        runner = new FrameRunner(backend, config, model, capacity);
        scheduler = new FrameScheduler(capacity);
    }

    static QwenTtsFiles files(Path folder) {
        return QwenTtsFiles.find(ModelStore.fromEnvironment().offline(), folder.toString())
                .orElseThrow();
    }

    /** Without graphs. */
    static Capacity eager(Capacity c) {
        return new Capacity(c.rows(), c.frames(), c.promptRows(), c.pages(), c.positions(), c.kvType(), false);
    }

    /** A turn of one utterance, which starts with its first word. */
    final class Turn {
        final Pacing pacing = new Pacing(() -> 0);
        final List<List<Integer>> frames = new ArrayList<>();
        final List<Integer> chunks = new ArrayList<>();
        final ScriptWriter text;
        Script script;
        Utterance utterance;
        boolean reading = true;
        boolean stopped;
        RuntimeException failure;

        Turn(String speaker, String language, long seed) {
            text = new ScriptWriter(tokenizer::encode, Lexicon.EMPTY, opened -> {
                script = opened;
                var outlet = new Utterance.Outlet(pacing, 80, 0, this::take);
                utterance = new Utterance(prompts.prompt(speaker, language), script, seed, drains, outlet);
                scheduler.add(utterance);
            });
        }

        Turn saying(String whole) {
            text.append(whole);
            text.end(true);
            return this;
        }

        private void take(Event event) {
            if (event instanceof Event.Drawn drawn) {
                drawn.frames()
                        .forEach(
                                frame -> frames.add(Arrays.stream(frame).boxed().toList()));
                chunks.add(drawn.frames().size());
                stopped = drawn.stopped();
                utterance.sent(reading ? frames.size() : 0);
            } else {
                failure = ((Event.Failed) event).cause();
            }
        }
    }

    Turn turn(String speaker, String language, long seed) {
        return new Turn(speaker, language, seed);
    }

    Turn turn(long seed) {
        return turn(prompts.speakers().getFirst(), "", seed);
    }

    /** Returns false if nothing could run. */
    boolean step() {
        List<Piece<Utterance>> step = scheduler.schedule();
        if (!step.isEmpty()) {
            scheduler.complete(step, runner.run(step));
        }
        return !step.isEmpty();
    }

    /** Until all have stopped, or wait. Returns how many steps that took. */
    int run() {
        int steps = 0;
        while (step()) {
            steps++;
        }
        return steps;
    }

    @Override
    public void close() {
        backend.close();
        tokenizer.close();
    }

    private static QwenConfig greedy(QwenConfig c) {
        return new QwenConfig(
                c.talker(),
                c.predictor(),
                c.codebooks(),
                c.codes(),
                c.vocabulary(),
                c.stopId(),
                c.textVocabulary(),
                c.textWidth(),
                c.maxPositions(),
                new TopK(1, 0, c.firstDraw().penalty()),
                new TopK(1, 0, 1));
    }
}
