package dev.antiphon.stage.kafka;

import java.util.Optional;

/** The {@code format_version} of every record. It rises only for a change that an older reader would misread. */
public final class RecordFormat {
    public static final int VERSION = 1;

    private RecordFormat() {}

    /** Why a record of this version must not be read; empty when it may. */
    public static Optional<String> refusal(int version) {
        return Integer.compareUnsigned(version, VERSION) <= 0
                ? Optional.empty()
                : Optional.of("the record has format version " + Integer.toUnsignedString(version)
                        + ", but this release reads only up to " + VERSION + "; upgrade the reader");
    }
}
