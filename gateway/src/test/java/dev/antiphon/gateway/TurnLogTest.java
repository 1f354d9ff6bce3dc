package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.speech;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.antiphon.stage.Logging;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class TurnLogTest {
    private final Logger ours = (Logger) LoggerFactory.getLogger("dev.antiphon");
    private final Logger ends = (Logger) LoggerFactory.getLogger(Logging.TURNS);
    private final Map<String, List<String>> linesByTurn = new ConcurrentHashMap<>();
    private final AppenderBase<ILoggingEvent> log = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            linesByTurn
                    .computeIfAbsent(
                            event.getMDCPropertyMap().getOrDefault("turn_id", ""), _ -> new CopyOnWriteArrayList<>())
                    .add(event.getFormattedMessage());
        }
    };

    @BeforeEach
    void listen() {
        log.start();
        ours.addAppender(log);
        ends.setLevel(Level.INFO);
    }

    @AfterEach
    void stopListening() {
        ends.setLevel(Level.WARN);
        ours.detachAppender(log);
    }

    @Test
    void aTurnEndsWithOneLineThatHasItsIdAndNoneOfItsText(Rig rig) throws Exception {
        assertThat(linesOf(rig.client.post(SPEECH, speech("Hi", "pcm"))))
                .singleElement()
                .asString()
                .matches("completed first_audio_ms=\\d+ audio_ms=\\d+ underrun_ms=\\d+");
    }

    @Test
    void aFailureIsLoggedAsItsTurns(Rig rig) throws Exception {
        assertThat(linesOf(rig.client.post(CHAT, chat("Well, CRASH", ""))))
                .anyMatch(line -> line.startsWith("The turn failed: "));
    }

    private List<String> linesOf(HttpResponse<?> response) {
        return linesByTurn.get(
                response.headers().firstValue("X-Antiphon-Turn-Id").orElseThrow());
    }
}
