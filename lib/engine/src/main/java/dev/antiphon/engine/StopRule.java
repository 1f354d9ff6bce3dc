package dev.antiphon.engine;

/**
 * When an autoregressive talker may, or must, draw its stop token. {@link #decide} is the whole rule: the host and the
 * CPU back end call it, and {@code stopping.cu} is its twin. All figures count frames, from the turn's first.
 *
 * @param lastUnit the frame at which the turn's last unit starts
 * @param least before this frame the stop is masked
 * @param longest before this frame the stop is not forced
 */
@SuppressWarnings("EnumOrdinal") // A row holds ordinals, and stopping.cu lists the constants in the same order.
public record StopRule(Kind kind, int lastUnit, int least, int longest, Rhythm rhythm) {
    /** The int32 columns that hold a rule and its {@link Progress} on a back end. A row of zeros is masked for ever. */
    public static final int COLUMNS = 13;

    private static final int FIRST_OF_PROGRESS = 9;

    public enum Kind {
        /** The end of the text is not known, so the talker waits for more. */
        NONE,
        /** The text ends within a sentence. */
        BOUNDARY_MASK,
        /** The text ends a sentence. */
        UNTIL_SILENT
    }

    /** Of a frame, judged by its first code. Silent frames are also quiet. */
    public enum Level {
        LOUD,
        QUIET,
        SILENT
    }

    public enum Verdict {
        MASKED,
        FREE,
        FORCED_BY_QUIET,
        FORCED_BY_BUDGET;

        public boolean forces() {
            return this == FORCED_BY_QUIET || this == FORCED_BY_BUDGET;
        }
    }

    public enum Stop {
        NOT_YET,
        /** The talker chose to. */
        OWN,
        QUIET,
        BUDGET
    }

    /**
     * The figures that follow from the frame rate.
     *
     * @param unit one second
     * @param boundary how much of the start of each later unit is masked
     * @param silent how many silent frames in a row lift the mask; 0 if levels are unknown
     * @param quiet how many quiet frames in a row force the stop
     * @param budget the stop is forced at the last of these steps
     */
    public record Rhythm(int unit, int boundary, int silent, int quiet, int budget) {
        /** The figures for 25 frames a second, scaled and rounded up. */
        public static Rhythm at(double framesPerSecond) {
            Shapes.require(framesPerSecond > 0, "the frame rate must be positive");
            return new Rhythm(
                    scaled(25, framesPerSecond),
                    scaled(5, framesPerSecond),
                    scaled(2, framesPerSecond),
                    scaled(8, framesPerSecond),
                    scaled(104, framesPerSecond));
        }

        /** For a codec all of whose frames count as loud: no mask waits for a silence that would never be seen. */
        public Rhythm withoutLevels() {
            return new Rhythm(unit, boundary, 0, quiet, budget);
        }

        private static int scaled(int frames, double framesPerSecond) {
            return (int) Math.ceil(frames * framesPerSecond / 25);
        }
    }

    /**
     * All that the rule needs of the frames so far. Until the stop it depends on them alone, so it holds whenever the
     * end of the text becomes known.
     *
     * @param frames those that are kept; the one that draws the stop is not
     * @param silentRun how many of the last frames are silent
     */
    public record Progress(int frames, int silentRun, int quietRun, Stop stop) {
        public static final Progress START = new Progress(0, 0, 0, Stop.NOT_YET);

        public static Progress read(int[] rows, int row) {
            int at = row * COLUMNS + FIRST_OF_PROGRESS;
            return new Progress(rows[at], rows[at + 1], rows[at + 2], Stop.values()[rows[at + 3]]);
        }

        public boolean stopped() {
            return stop != Stop.NOT_YET;
        }
    }

    /** For a turn whose text may go on. */
    public static StopRule open(Rhythm rhythm) {
        return new StopRule(Kind.NONE, 0, 0, 0, rhythm);
    }

    /** What becomes of the stop token in the next frame. Forcing beats masking. */
    public Verdict decide(Progress soFar) {
        int step = soFar.frames() - lastUnit;
        if (kind == Kind.NONE || step < 0) {
            return Verdict.MASKED;
        }
        int overtime = soFar.frames() - Math.max(lastUnit, longest);
        if (kind == Kind.UNTIL_SILENT && Math.min(soFar.quietRun(), overtime) >= rhythm.quiet()) {
            return Verdict.FORCED_BY_QUIET;
        }
        if (overtime >= rhythm.budget() - 1) {
            return Verdict.FORCED_BY_BUDGET;
        }
        boolean masked = kind == Kind.UNTIL_SILENT
                ? Math.min(soFar.silentRun(), step) < rhythm.silent()
                : step >= rhythm.unit() && step % rhythm.unit() < rhythm.boundary();
        return masked || soFar.frames() < least ? Verdict.MASKED : Verdict.FREE;
    }

    /** Counts the next frame. A stop is latched: later frames change nothing. */
    public Progress advance(Progress soFar, boolean drewStop, Level level) {
        if (soFar.stopped()) {
            return soFar;
        }
        Stop stop = switch (decide(soFar)) {
            case FORCED_BY_QUIET -> Stop.QUIET;
            case FORCED_BY_BUDGET -> Stop.BUDGET;
            case MASKED, FREE -> drewStop ? Stop.OWN : Stop.NOT_YET;
        };
        if (stop != Stop.NOT_YET) {
            return new Progress(soFar.frames(), soFar.silentRun(), soFar.quietRun(), stop);
        }
        return new Progress(
                soFar.frames() + 1,
                level == Level.SILENT ? soFar.silentRun() + 1 : 0,
                level == Level.LOUD ? 0 : soFar.quietRun() + 1,
                stop);
    }

    /** Fills one row of {@code rows}, [n × {@link #COLUMNS}]. */
    public void write(Progress soFar, int[] rows, int row) {
        int[] cells = {
            kind.ordinal(),
            lastUnit,
            least,
            longest,
            rhythm.unit(),
            rhythm.boundary(),
            rhythm.silent(),
            rhythm.quiet(),
            rhythm.budget(),
            soFar.frames(),
            soFar.silentRun(),
            soFar.quietRun(),
            soFar.stop().ordinal()
        };
        System.arraycopy(cells, 0, rows, row * COLUMNS, COLUMNS);
    }

    public static StopRule read(int[] rows, int row) {
        int at = row * COLUMNS;
        Rhythm rhythm = new Rhythm(rows[at + 4], rows[at + 5], rows[at + 6], rows[at + 7], rows[at + 8]);
        return new StopRule(Kind.values()[rows[at]], rows[at + 1], rows[at + 2], rows[at + 3], rhythm);
    }
}
