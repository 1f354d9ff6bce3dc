package dev.antiphon.gateway;

import dev.antiphon.v1.GenerateRequest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** Gives each test a conversation with the shared gateway, and checks afterwards that nothing of it is left. */
@ExtendWith(Rig.Shared.class)
abstract class LiveTest {
    Rig rig;
    LiveClient live;

    @BeforeEach
    void connect(Rig shared) throws InterruptedException {
        rig = shared;
        live = new LiveClient(rig.client);
    }

    @AfterEach
    void hangUp() throws Exception {
        live.close();
        rig.script.transcript = null;
        rig.script.droppedMessages = 0;
        Rig.await(() -> rig.client.counter("conversations_active") == 0 && rig.client.counter("turns_running") == 0);
        rig.awaitIdle();
    }

    /** The last prompt, without its system message. */
    List<String> prompt() {
        return lines(rig.script.lastGenerate);
    }

    static List<String> lines(GenerateRequest request) {
        return request.getMessagesList().stream()
                .filter(message -> !message.getRole().equals("system"))
                .map(message -> message.getRole() + ": " + message.getText())
                .toList();
    }

    static String transcript(JsonNode response) {
        return response.at("/output/0/content/0/transcript").stringValue();
    }
}
