package dev.antiphon.talker.qwen;

import dev.antiphon.engine.serving.Piece;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.talker.drain.Drains;
import dev.antiphon.talker.qwen.Prompts.Prompt;
import dev.antiphon.talker.reading.Lexicon;
import java.util.List;
import java.util.function.Function;

/** Says a few frames to nobody, so that no turn waits for code to be compiled or for a graph's first launch. */
final class WarmUp {
    private WarmUp() {}

    static void run(
            FrameRunner runner, Capacity capacity, Drains drains, Prompt prompt, Function<String, int[]> tokenizer) {
        var outlet = new Utterance.Outlet(new Pacing(System::nanoTime), 1, 0, _ -> {});
        int mostRows = capacity.graphs() ? capacity.rows() : 1;
        for (int rows = 1; rows <= mostRows; rows = capacity.bucket(rows) + 1) {
            var scheduler = new FrameScheduler(capacity);
            for (int row = 0; row < rows; row++) {
                var writer = new ScriptWriter(
                        tokenizer,
                        Lexicon.EMPTY,
                        script -> scheduler.add(new Utterance(prompt, script, 0, drains, outlet)));
                writer.append("**Hello**, [world](there). 你好。");
                writer.end(true);
            }
            for (int i = 0; i < 2; i++) {
                List<Piece<Utterance>> step = scheduler.schedule();
                scheduler.complete(step, runner.run(step));
            }
        }
    }
}
