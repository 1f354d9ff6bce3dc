package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.serving.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs a scheduler's steps on a {@link FrameModel}: it writes once, replays a frame some times, and reads once. */
final class FrameRunner {
    private final Backend backend;
    private final FrameModel model;
    private final Capacity capacity;
    private final Cells cells;
    private final Map<Integer, Runnable> frameOfBucket = new HashMap<>();
    private final Tensor prompts;

    // Each mirrors the tensor of its name.
    private final int[] hostPrompts;
    private final int[] hostTape;
    private final int[] hostPageTable;
    private final int[] hostSeen;

    FrameRunner(Backend backend, QwenConfig config, FrameModel model, Capacity capacity) {
        this.backend = backend;
        this.model = model;
        this.capacity = capacity;
        cells = new Cells(config);
        prompts = backend.ints(capacity.promptRows(), cells.width());
        hostPrompts = new int[(int) prompts.size()];
        hostTape = new int[(int) model.tape.size()];
        hostPageTable = new int[(int) model.pageTable.size()];
        hostSeen = new int[(int) model.seen.size()];
        for (int batch = 1; batch <= capacity.rows(); batch++) {
            frameOfBucket.computeIfAbsent(capacity.bucket(batch), rows -> {
                Runnable frame = () -> model.frame(rows);
                return capacity.graphs() ? backend.record(frame) : frame;
            });
        }
    }

    /** Returns each piece's new frames: one, and one for each position ahead, or none if it is not its last. */
    List<List<int[]>> run(List<Piece<Utterance>> step) {
        writePageTable(step);
        prefill(step);
        List<List<int[]>> frames = new ArrayList<>();
        step.forEach(_ -> frames.add(new ArrayList<>()));
        int[] drawing = IntStream.range(0, step.size())
                .filter(index -> step.get(index).isLast())
                .toArray();
        if (drawing.length > 0) {
            draw(step, drawing, frames);
        }
        return frames;
    }

    private void writePageTable(List<Piece<Utterance>> step) {
        for (int index = 0; index < step.size(); index++) {
            List<Integer> pages = step.get(index).sequence().pages;
            for (int i = 0; i < pages.size(); i++) {
                hostPageTable[index * model.pageTable.cols() + i] = pages.get(i);
            }
        }
        backend.write(hostPageTable, model.pageTable.firstRows(step.size()));
    }

    /** An utterance's newest position is left to its frame. */
    private void prefill(List<Piece<Utterance>> step) {
        int rows = 0;
        for (int index = 0; index < step.size(); index++) {
            Piece<Utterance> piece = step.get(index);
            int end = piece.isLast() ? piece.end() - 1 : piece.end();
            for (int position = piece.first(); position < end; position++) {
                cells.put(hostPrompts, rows, piece.sequence(), index, position);
                cells.putCodes(hostPrompts, rows++, piece.sequence().codes(position));
            }
        }
        if (rows > 0) {
            backend.write(hostPrompts, prompts.firstRows(rows));
            model.prefill(prompts.firstRows(rows));
        }
    }

    /** Row {@code r} of the tape is piece {@code drawing[r]}. One that wants fewer frames is padding for the rest. */
    private void draw(List<Piece<Utterance>> step, int[] drawing, List<List<int[]>> frames) {
        int bucket = capacity.bucket(drawing.length);
        int length = capacity.frames();
        int replays = 0;
        cells.pad(hostTape, bucket * length);
        for (int row = 0; row < drawing.length; row++) {
            Piece<Utterance> piece = step.get(drawing[row]);
            Utterance utterance = piece.sequence();
            int newest = piece.end() - 1;
            for (int i = 0; i <= piece.ahead(); i++) {
                cells.put(hostTape, row * length + i, utterance, drawing[row], newest + i);
            }
            cells.putCodes(hostTape, (row + 1) * length - 1, utterance.codes(newest));
            utterance.writeSeen(hostSeen, row * model.seen.cols());
            replays = Math.max(replays, 1 + piece.ahead());
        }
        backend.write(hostTape, model.tape.firstRows(bucket));
        backend.write(hostSeen, model.seen.firstRows(drawing.length));
        model.drains.load(IntStream.of(drawing)
                .mapToObj(index -> step.get(index).sequence().drain())
                .toList());

        Runnable frame = frameOfBucket.getOrDefault(bucket, () -> model.frame(bucket));
        for (int i = 0; i < replays; i++) {
            frame.run();
        }

        backend.read(model.tape.firstRows(drawing.length), hostTape);
        for (int row = 0; row < drawing.length; row++) {
            for (int i = 0; i <= step.get(drawing[row]).ahead(); i++) {
                frames.get(drawing[row]).add(cells.frame(hostTape, (row + 1) * length - replays + i));
            }
        }
    }
}
