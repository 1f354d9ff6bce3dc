package dev.antiphon.eval.data;

import java.util.List;

/**
 * What was read from a path. There is at least one item, and no two share an id.
 *
 * @param files each file that was parsed
 * @param digest SHA-256 of the items and their media, which does not depend on how or where the set was saved
 */
public record DataSet<T>(List<T> items, List<File> files, String digest) {
    /** Its name has no folder above the set's own. */
    public record File(String name, String sha256) {}
}
