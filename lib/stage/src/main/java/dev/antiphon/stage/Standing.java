package dev.antiphon.stage;

import java.util.Optional;

/** A bean of a stage that depends on another server, for what can change after its {@link Description} is made. */
public interface Standing {
    /** Takes the description's place. */
    String model();

    /** Why the stage cannot serve now. It must not wait. */
    Optional<String> problem();

    /** Whether the gateway should begin no reply that may be thrown away. */
    boolean declinesEarlyReplies();
}
