package dev.antiphon.eval.validate;

import dev.antiphon.eval.validate.Report.Entry;
import dev.antiphon.eval.validate.Report.Measured;
import java.util.List;

/** What must hold between records. Neither side of a disagreement is known to be right, so both fail. */
final class Agreement {
    private Agreement() {}

    static List<Entry> check(List<Entry> entries) {
        return entries.stream().map(entry -> checked(entry, entries)).toList();
    }

    private static Entry checked(Entry entry, List<Entry> all) {
        Measured own = entry.measured();
        for (Entry other : all) {
            Measured theirs = other.measured();
            if (own == null || theirs == null) {
                continue;
            }
            if (other.test() == entry.test() && theirs.inputTokens() != own.inputTokens()) {
                return entry.failing("its input is " + own.inputTokens() + " tokens, and " + theirs.inputTokens()
                        + " on " + other.backend());
            }
            if (isDraftingAndControl(entry, other) && !theirs.answer().equals(own.answer())) {
                return entry.failing("its answer differs from that of " + other.test() + ": " + theirs.answer());
            }
        }
        return entry;
    }

    private static boolean isDraftingAndControl(Entry one, Entry other) {
        return one.backend() == other.backend()
                && ((one.test().drafts() && other.test() == Case.DRAFT_NONE)
                        || (other.test().drafts() && one.test() == Case.DRAFT_NONE));
    }
}
