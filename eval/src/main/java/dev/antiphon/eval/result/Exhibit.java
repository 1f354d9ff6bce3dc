package dev.antiphon.eval.result;

import dev.antiphon.eval.data.Media;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of a run's worst samples, with what there is to see and hear of it.
 *
 * @param given what the server was sent
 * @param spoken what it said
 */
public record Exhibit(
        Sample sample, List<Media> given, @Nullable Media spoken) {}
