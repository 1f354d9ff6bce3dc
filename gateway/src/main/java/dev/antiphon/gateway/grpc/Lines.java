package dev.antiphon.gateway.grpc;

import dev.antiphon.v1.StageLoad;
import java.util.List;

/**
 * The lines in which listeners wait at the replicas, counted as one. A talker knows nothing of the narrower stages
 * behind it, so by itself it would take turns that wait in line after line, only to be refused at the last.
 */
final class Lines {
    private Lines() {}

    /**
     * Whether a new listener would make more wait in all than the longest line holds. A lone line decides for itself.
     *
     * @param reports by stage, what its replicas last said
     * @param arrived the turns that the talkers have been sent since then
     */
    static boolean areFull(List<List<StageLoad>> reports, int arrived) {
        int lines = 0;
        int longest = 0;
        int waiting = 0;
        int narrowest = Integer.MAX_VALUE;
        for (List<StageLoad> stage : reports) {
            List<StageLoad> lined =
                    stage.stream().filter(StageLoad::hasMaxWaiting).toList();
            int free = 0;
            for (StageLoad load : lined) {
                lines++;
                longest = Math.max(longest, load.getMaxWaiting());
                waiting += load.getWaiting();
                free += load.getFreeSeats();
            }
            if (!lined.isEmpty() && lined.size() == stage.size()) {
                narrowest = Math.min(narrowest, free);
            }
        }
        return lines > 1 && waiting + arrived - narrowest >= longest;
    }
}
