package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Sampling;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.serving.Piece;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Runs one step: describes it in a few small tensors, runs the model and the sampler, and reads back a token for each
 * piece. A step of one token a piece is recorded once for each batch size and replayed from then on. Penalties and
 * logprobs are extra work after that, in a step that has any.
 */
final class ModelRunner {
    // The columns of the table that describes a step. The first four are by token, and the others by piece.
    private static final int TOKEN = 0;
    private static final int SEQUENCE = 1;
    private static final int POSITION = 2;
    private static final int VISIBLE = 3;
    private static final int LAST_ROW = 4;
    private static final int NOISE_KEY = 5;
    private static final int COLUMNS = 6;

    private final Backend backend;
    private final Llama model;
    private final boolean padded;
    private final Tensor table;
    private final Tensor pageTable;
    private final Tensor samplingSettings;
    private final Tensor drawn;
    private final PenaltyPass penalties;
    private final LogprobPass logprobs;
    private final Map<Integer, Runnable> decodeSteps = new HashMap<>();

    /** @param padded whether to pad batches to a power of two, so that few graphs serve every size */
    ModelRunner(Backend backend, Llama model, Capacity capacity, boolean padded) {
        this.backend = backend;
        this.model = model;
        this.padded = padded;
        table = backend.ints(capacity.stepTokens(), COLUMNS);
        pageTable = backend.ints(capacity.sequences(), KvCache.pagesFor(capacity.context()));
        samplingSettings = backend.floats(capacity.sequences(), 2);
        drawn = backend.ints(capacity.sequences(), 1);
        penalties = new PenaltyPass(backend, model.logits());
        logprobs = new LogprobPass(backend, model.logits(), drawn);
    }

    /** The token drawn after each piece. */
    int[] run(List<Piece<Sequence>> step) {
        for (Piece<Sequence> piece : step) {
            if (piece.copied().tokens() > 0) {
                model.copyPage(piece.copied().page(), piece.firstPage());
            }
        }
        int tokens = step.stream().mapToInt(Piece::count).sum();
        if (tokens == step.size()) {
            int batch = padded ? Math.min(drawn.rows(), Integer.highestOneBit(2 * tokens - 1)) : tokens;
            describe(step, batch, batch);
            decodeSteps
                    .computeIfAbsent(batch, size -> backend.record(() -> compute(size, size)))
                    .run();
        } else {
            describe(step, tokens, step.size());
            compute(tokens, step.size());
        }
        for (Piece<Sequence> piece : step) {
            if (isPenalised(piece) || isScored(piece)) {
                penaliseAndScore(step);
                break;
            }
        }
        for (int row = 0; row < step.size(); row++) {
            Sequence sequence = step.get(row).sequence();
            if (sequence.asked.length > 0 && step.get(row).end() == sequence.promptLength) {
                sequence.askedLogprobs = logprobs.of(row, sequence.asked);
            }
        }
        int[] next = new int[step.size()];
        backend.read(drawn.firstRows(step.size()), next);
        return next;
    }

    private void compute(int tokens, int pieces) {
        var rows = new KvRows(column(SEQUENCE, tokens), column(POSITION, tokens), column(VISIBLE, tokens), pageTable);
        model.forward(column(TOKEN, tokens), rows, column(LAST_ROW, pieces));
        draw(0, pieces);
    }

    private void draw(int first, int count) {
        backend.sample(
                model.logits().rowRange(first, count),
                samplingSettings.rowRange(first, count),
                column(NOISE_KEY, first + count).rowRange(first, count),
                drawn.rowRange(first, count));
    }

    private void penaliseAndScore(List<Piece<Sequence>> step) {
        int[] penalised = rows(step, ModelRunner::isPenalised);
        if (penalised.length > 0) {
            penalties.apply(step, penalised);
            // A draw has no state, so the rows in between get the tokens that they had.
            draw(penalised[0], penalised[penalised.length - 1] - penalised[0] + 1);
        }
        int[] scored = rows(step, ModelRunner::isScored);
        if (scored.length > 0) {
            penalties.undo(step, scored);
            logprobs.report(step, scored);
        }
    }

    private static int[] rows(List<Piece<Sequence>> step, Predicate<Piece<Sequence>> which) {
        return IntStream.range(0, step.size())
                .filter(row -> which.test(step.get(row)))
                .toArray();
    }

    private static boolean isPenalised(Piece<Sequence> piece) {
        return piece.sequence().changesLogits() && draws(piece);
    }

    private static boolean isScored(Piece<Sequence> piece) {
        return piece.sequence().settings.logprobs() > 0 && draws(piece);
    }

    /** Whether the token drawn after it is the next of the reply. */
    private static boolean draws(Piece<Sequence> piece) {
        return piece.isLast() && !piece.sequence().isFull();
    }

    private void describe(List<Piece<Sequence>> step, int tokens, int pieces) {
        int widest = step.stream()
                .mapToInt(piece -> piece.sequence().pages.size())
                .max()
                .orElseThrow();
        int[] cells = new int[tokens * COLUMNS];
        int[] pages = new int[step.size() * widest];
        float[] settings = new float[pieces * 2];
        int row = 0;
        for (int i = 0; i < step.size(); i++) {
            Piece<Sequence> piece = step.get(i);
            Sequence sequence = piece.sequence();
            for (int position = piece.first(); position < piece.end(); position++, row++) {
                cells[row * COLUMNS + TOKEN] = sequence.token(position);
                cells[row * COLUMNS + SEQUENCE] = i;
                cells[row * COLUMNS + POSITION] = position;
                cells[row * COLUMNS + VISIBLE] = position + 1;
            }
            cells[i * COLUMNS + LAST_ROW] = row - 1;
            cells[i * COLUMNS + NOISE_KEY] = Sampling.key(sequence.settings.seed(), piece.end());
            settings[2 * i] = sequence.settings.temperature();
            settings[2 * i + 1] = sequence.settings.topP();
            for (int page = 0; page < sequence.pages.size(); page++) {
                pages[i * widest + page] = sequence.pages.get(page);
            }
        }
        for (; row < tokens; row++) {
            cells[row * COLUMNS + SEQUENCE] = KvRows.PADDING;
        }
        backend.write(cells, table.firstRows(tokens));
        backend.write(pages, pageTable.firstRows(step.size()).colRange(0, widest));
        backend.write(settings, samplingSettings.firstRows(pieces));
    }

    private Tensor column(int column, int rows) {
        return table.firstRows(rows).colRange(column, 1);
    }
}
