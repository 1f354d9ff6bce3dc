package dev.antiphon.stage;

import dev.antiphon.stage.flow.Audience;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** See docs/scaling.md. */
record AdmissionSettings(
        @DefaultValue("0.6") double share,
        @DefaultValue("8") int maxWaiting) {
    static final String PREFIX = "antiphon.admission";

    AdmissionSettings {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException(PREFIX + ".share must be from 0 to 1, but is " + share);
        }
        if (maxWaiting < 0) {
            throw new IllegalArgumentException(PREFIX + ".max-waiting may not be negative");
        }
    }

    /** None on an accelerator: it batches, so its busy time says nothing of how many more it could serve. */
    Optional<Audience> audience(Compute compute) {
        if (share == 0 || compute.device().isAccelerator()) {
            return Optional.empty();
        }
        return Optional.of(new Audience(
                new Audience.Limits(share * compute.pool().threads(), maxWaiting),
                System::nanoTime,
                compute.pool()::nanosForListeners));
    }
}
