package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Backoff;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.Requests;
import java.nio.file.Path;

/**
 * What the jobs of a run share.
 *
 * @param scratch for recordings that the run makes
 */
record Caller(Connection server, String voice, String language, Path scratch, Backoff backoff) {
    Requests requests() {
        return new Requests(server, voice, backoff);
    }
}
