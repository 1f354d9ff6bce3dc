package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Sampling;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One pass of a model and its sampler, described in a few small tensors. A pass that draws after each of its tokens, as
 * decoding and checking drafts do, is recorded once for each size and replayed from then on.
 */
final class Forward {
    /** Tokens for the positions from {@code first} on. A token is drawn after each of the last {@code draws}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Span(Sequence sequence, int first, int[] tokens, int draws) {
        int end() {
            return first + tokens.length;
        }

        /** A negative token stands for a row of a picture. */
        boolean hasPicture() {
            return Arrays.stream(tokens).anyMatch(token -> token < 0);
        }
    }

    // The columns of the table that describes a pass. The first four are by token, and the others by draw.
    private static final int TOKEN = 0;
    private static final int SEQUENCE = 1;
    private static final int POSITION = 2;
    private static final int VISIBLE = 3;
    private static final int DRAWN_AFTER = 4;
    private static final int NOISE_KEY = 5;
    private static final int COLUMNS = 6;

    private final Backend backend;
    private final Llama model;
    private final boolean padded;
    private final Tensor table;
    private final Tensor pageTable;
    private final Tensor samplingSettings;
    private final Tensor drawn;
    private final Map<Integer, Runnable> recorded = new HashMap<>();

    /** @param padded whether to pad recorded passes to a power of two, so that few graphs serve every size */
    Forward(Backend backend, Llama model, Capacity capacity, boolean padded) {
        this.backend = backend;
        this.model = model;
        this.padded = padded;
        table = backend.ints(capacity.stepTokens(), COLUMNS);
        pageTable = backend.ints(capacity.sequences(), KvCache.pagesFor(capacity.context()));
        samplingSettings = backend.floats(capacity.sequences(), 2);
        drawn = backend.ints(capacity.sequences(), 1);
    }

    /** Each draw takes a row of the model's logits and of {@link #drawn}, in order. */
    void run(List<Span> spans) {
        int tokens = spans.stream().mapToInt(span -> span.tokens().length).sum();
        int draws = spans.stream().mapToInt(Span::draws).sum();
        if (tokens == draws && spans.stream().noneMatch(Span::hasPicture)) {
            int batch = padded ? Math.min(drawn.rows(), Integer.highestOneBit(2 * tokens - 1)) : tokens;
            describe(spans, batch, batch);
            recorded.computeIfAbsent(batch, size -> backend.record(() -> compute(size, size, _ -> {})))
                    .run();
        } else {
            describe(spans, tokens, draws);
            compute(tokens, draws, rows -> writePictures(spans, rows));
        }
    }

    /** From the logits as they are now. A draw has no state, so a row that has not changed gets the token that it had. */
    void draw(int first, int count) {
        backend.sample(
                model.logits().rowRange(first, count),
                samplingSettings.rowRange(first, count),
                column(NOISE_KEY, first + count).rowRange(first, count),
                drawn.rowRange(first, count));
    }

    Tensor drawn() {
        return drawn;
    }

    int[] read(int draws) {
        int[] tokens = new int[draws];
        backend.read(drawn.firstRows(draws), tokens);
        return tokens;
    }

    private void compute(int tokens, int draws, Consumer<Tensor> pictures) {
        var rows = new KvRows(column(SEQUENCE, tokens), column(POSITION, tokens), column(VISIBLE, tokens), pageTable);
        model.forward(column(TOKEN, tokens), rows, column(DRAWN_AFTER, draws), pictures);
        draw(0, draws);
    }

    private void writePictures(List<Span> spans, Tensor rows) {
        int row = 0;
        for (Span span : spans) {
            if (span.hasPicture()) {
                span.sequence().pictures.write(backend, span.first(), rows.rowRange(row, span.tokens().length));
            }
            row += span.tokens().length;
        }
    }

    private void describe(List<Span> spans, int tokens, int draws) {
        int widest = spans.stream()
                .mapToInt(span -> span.sequence().pages.size())
                .max()
                .orElseThrow();
        int[] cells = new int[tokens * COLUMNS];
        int[] pages = new int[spans.size() * widest];
        float[] settings = new float[draws * 2];
        int row = 0;
        int draw = 0;
        for (int i = 0; i < spans.size(); i++) {
            Span span = spans.get(i);
            Sequence sequence = span.sequence();
            for (int position = span.first(); position < span.end(); position++, row++) {
                cells[row * COLUMNS + TOKEN] = Math.max(0, span.tokens()[position - span.first()]);
                cells[row * COLUMNS + SEQUENCE] = i;
                cells[row * COLUMNS + POSITION] = position;
                cells[row * COLUMNS + VISIBLE] = position + 1;
                if (position >= span.end() - span.draws()) {
                    cells[draw * COLUMNS + DRAWN_AFTER] = row;
                    cells[draw * COLUMNS + NOISE_KEY] = Sampling.key(sequence.settings.seed(), position + 1);
                    settings[2 * draw] = sequence.settings.temperature();
                    settings[2 * draw + 1] = sequence.settings.topP();
                    draw++;
                }
            }
            for (int page = 0; page < sequence.pages.size(); page++) {
                pages[i * widest + page] = sequence.pages.get(page);
            }
        }
        for (; row < tokens; row++) {
            cells[row * COLUMNS + SEQUENCE] = KvRows.PADDING;
        }
        backend.write(cells, table.firstRows(tokens));
        backend.write(pages, pageTable.firstRows(spans.size()).colRange(0, widest));
        backend.write(settings, samplingSettings.firstRows(draws));
    }

    private Tensor column(int column, int rows) {
        return table.firstRows(rows).colRange(column, 1);
    }
}
