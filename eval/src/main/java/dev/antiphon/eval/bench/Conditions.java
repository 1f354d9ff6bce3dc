package dev.antiphon.eval.bench;

import dev.antiphon.eval.gate.Facts;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.result.Sweep;
import java.util.Map;
import java.util.TreeMap;

/** What two sweeps must share for one to stand in for the other, by name, so that a difference can be told. */
final class Conditions {
    private Conditions() {}

    static Map<String, String> of(Sweep sweep) {
        Map<String, String> facts = new TreeMap<>(sweep.settings());
        facts.put("the kind", sweep.kind());
        facts.put("the data's SHA-256", sweep.data().digest());
        sweep.limits().forEach((name, most) -> facts.put("the limit " + name, SweepPlan.plain(most)));
        Setup setup = sweep.setup();
        if (setup != null) {
            facts.put("the build", setup.build());
            if (sweep.kind().equals(Kind.LIVE.label())) {
                facts.put("the turn detector", setup.detector());
            }
            for (Setup.Replica replica : setup.replicas()) {
                Map<String, String> own = new TreeMap<>(replica.settings());
                own.put("model", Facts.describe(replica.model()));
                own.put("hardware", replica.device() + ": " + replica.hardware());
                if (!replica.build().equals(setup.build())) {
                    own.put("own build", replica.build());
                }
                own.forEach((name, value) ->
                        facts.merge("the " + replica.stage() + "'s " + name, value, (a, b) -> a + " + " + b));
            }
        }
        return facts;
    }
}
