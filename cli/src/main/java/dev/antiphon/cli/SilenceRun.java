package dev.antiphon.cli;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.talker.drain.SilenceSurvey;
import dev.antiphon.talker.drain.SilenceSurvey.Tally;
import dev.antiphon.talker.drain.SilenceTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code calibrate silence} has heard, and the files that it makes of that. */
final class SilenceRun {
    private static final int SCHEMA_VERSION = 1;

    record Report(ObjectNode json, String summary, boolean madeTable) {}

    private final SilenceSurvey survey = new SilenceSurvey();
    private String codec = "";
    private int turns;
    private int turnsWithoutSpeech;

    /** Takes the speech route's JSON reply, with PCM and codec ids. */
    void add(JsonNode speech) {
        JsonNode codes = speech.path("codec_ids");
        byte[] pcm = speech.path("audio").binaryValue();
        turns++;
        if (pcm.length == 0) {
            turnsWithoutSpeech++;
            return;
        }
        if (!codes.isObject()) {
            throw new CommandException("the voice " + speech.path("voice").asString("") + " speaks in no codec ids, "
                    + "and needs no table; name an autoregressive talker with --talker, or its server with --url");
        }
        String named = codes.path("codec").asString("");
        if (!codec.isEmpty() && !codec.equals(named)) {
            throw new CommandException("the server spoke in two codecs, " + codec + " and " + named
                    + "; measure the voices of each apart");
        }
        codec = named;
        List<Integer> ids =
                codes.path("first_codebook").valueStream().map(JsonNode::asInt).toList();
        float[] samples = Pcm16.toFloats(pcm);
        double frameSamples = codes.path("frame_ms").asDouble(0) * Connection.SAMPLE_RATE / 1000;
        if (Math.abs(samples.length - ids.size() * frameSamples) > frameSamples / 2) {
            throw new CommandException("the server gave " + samples.length + " samples for " + ids.size()
                    + " frames of " + Math.round(frameSamples) + ", so they cannot be matched");
        }
        turnsWithoutSpeech += survey.add(ids, samples) ? 0 : 1;
    }

    /** A table without silent ids is of no use, so it is not written, and an earlier one stays. */
    Report save(Path folder) throws IOException {
        SilenceTable table = survey.table(codec);
        boolean usable = !table.silent().isEmpty();
        Path file = folder.resolve("silence.json");
        Tally all = survey.total(survey.tallies().keySet());
        Tally listed = survey.total(table.silent());
        ObjectNode result = Json.object()
                .put("schema_version", SCHEMA_VERSION)
                .put("codec", codec)
                .put("table", usable ? file.toString() : null)
                .put("turns", turns)
                .put("turns_without_speech", turnsWithoutSpeech)
                .put("frames", all.frames())
                .put("silent_frames", all.silent())
                .put("quiet_frames", all.quiet())
                .put("silent_frames_found", listed.silent())
                .put("frames_wrongly_silent", listed.frames() - listed.silent());
        result.putObject("rule")
                .put("silent_db", SilenceSurvey.SILENT_DB)
                .put("quiet_db", SilenceSurvey.QUIET_DB)
                .put("fewest_sightings", SilenceSurvey.FEWEST_SIGHTINGS)
                .put("least_share", SilenceSurvey.LEAST_SHARE);
        table.silent().forEach(result.putArray("silent_ids")::add);
        table.quiet().forEach(result.putArray("quiet_ids")::add);
        result.set("ids", Json.MAPPER.valueToTree(survey.tallies()));
        if (usable) {
            JsonFiles.write(file, table.document());
        }
        JsonFiles.write(folder.resolve("result.json"), result);
        String summary = String.format(
                Locale.ROOT,
                "%s: of %d ids seen in %d frames, %d are silent and %d quiet. The silent ids cover %d of %d silent frames.",
                codec,
                survey.tallies().size(),
                all.frames(),
                table.silent().size(),
                table.quiet().size(),
                listed.silent(),
                all.silent());
        return new Report(
                result, usable ? summary + "\nSet antiphon.talker.silence-table to " + file : summary, usable);
    }
}
