package dev.antiphon.eval.report;

import java.util.List;

/** Named values under a heading. */
record Facts(String title, List<Fact> facts) {
    record Fact(String name, String value) {}
}
