package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.stage.kafka.ClientProperties;
import java.util.Map;
import java.util.Optional;

/** What an evaluation needs from outside. No server is asked for twice, or before the data has been read. */
public interface Servers {
    Connection tested() throws InterruptedException;

    /** Another server, where its scorer is to hear the speech in place of the tested one's. */
    Optional<Connection> scoring(Connection tested) throws InterruptedException;

    /** The tested server's scored topic. */
    default ScoreFeed scores(Connection tested) {
        return ScoreFeed.of(tested, ClientProperties.NONE);
    }

    /** British to American, for the English normaliser. */
    Map<String, String> spellings();
}
