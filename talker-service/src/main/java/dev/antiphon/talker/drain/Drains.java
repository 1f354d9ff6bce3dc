package dev.antiphon.talker.drain;

import dev.antiphon.engine.StopRule;
import dev.antiphon.engine.StopRule.Kind;
import dev.antiphon.engine.StopRule.Level;
import dev.antiphon.engine.StopRule.Rhythm;
import dev.antiphon.text.SpeakingTime;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How one autoregressive talker ends its turns. It is immutable, and makes a {@link Drain} for each turn.
 *
 * @param stopToken the stop's id among the logits of a frame's first code; the codec's ids lie below it
 * @param fewestFrames for how many frames the model itself bars its stop
 */
public record Drains(
        DrainPolicy policy,
        double framesPerSecond,
        int stopToken,
        int fewestFrames,
        @Nullable SilenceTable table) {
    private static final Logger LOG = LoggerFactory.getLogger(Drains.class);

    /**
     * Reads the table that a setting names, or says in the log that there is none.
     *
     * @param file empty for none
     */
    public static @Nullable SilenceTable table(String file, String codec) {
        if (file.isBlank()) {
            LOG.warn(
                    "The codec {} has no table of silent ids, so turns will end without waiting for silence. "
                            + "`antiphon calibrate silence` measures one for antiphon.talker.silence-table.",
                    codec);
            return null;
        }
        return SilenceTable.read(Path.of(file), codec);
    }

    public Drain begin() {
        return new Drain(this);
    }

    /** The table's ids as text, for a hash that tells one setup from another. */
    public Optional<String> tableListing() {
        return Optional.ofNullable(table).map(SilenceTable::toString);
    }

    Rhythm rhythm() {
        Rhythm rhythm = Rhythm.at(framesPerSecond);
        return table == null ? rhythm.withoutLevels() : rhythm;
    }

    Level level(int code) {
        return table == null || code >= stopToken ? Level.LOUD : table.level(code);
    }

    StopRule rule(String text, int lastUnit, boolean sentenceFinished) {
        boolean owed = policy == DrainPolicy.OWED_TEXT;
        SpeakingTime time = SpeakingTime.of(text);
        return new StopRule(
                sentenceFinished ? Kind.UNTIL_SILENT : Kind.BOUNDARY_MASK,
                lastUnit,
                Math.max(fewestFrames, owed ? frames(time.leastMs()) : 0),
                owed ? frames(time.longestMs() + SpeakingTime.SPARE_MS) : 0,
                rhythm());
    }

    private int frames(long ms) {
        return (int) Math.ceil(ms * framesPerSecond / 1000);
    }
}
