package dev.antiphon.cli.drill;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.stage.Service;
import dev.antiphon.testing.Wait;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Three processes: Kafka, the {@link ScriptedStages} and a gateway. */
final class ScriptedDeployment implements AutoCloseable {
    private static final Map<Service, String> SETTINGS = Map.of(
            Service.ASR_SCORER,
            "asrs",
            Service.THINKER,
            "thinkers",
            Service.TALKER,
            "talkers",
            Service.CODEC2WAV,
            "codec2wavs");

    final Node kafka;
    final Node stages;
    final Node gateway;

    ScriptedDeployment(int conversations) throws Exception {
        Cluster cluster = Cluster.shared();
        cluster.stop();
        kafka = cluster.kafka;
        stages = new Node("scripted", cluster.folder(), ScriptedStages.class);
        gateway = new Node("gateway", cluster.folder()).option("-Xmx2g");
        settings(kafka, conversations)
                .forEach((name, value) ->
                        List.of(stages, gateway).forEach(node -> node.option("-D" + name + "=" + value)));
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> List.of(stages, gateway).forEach(Node::close)));
    }

    Connection start() throws Exception {
        Node.startAll(List.of(kafka, stages, gateway));
        return awaitHealthy(gateway.address());
    }

    /** Of the gateway and of the stages. */
    static Map<String, String> settings(Node kafka, int conversations) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "antiphon.kafka.address", kafka.address(),
                "antiphon.kafka.prefix", "crowd",
                "antiphon.gateway.vad", "adaptive",
                "antiphon.gateway.score-rate", "0.01",
                "antiphon.gateway.realtime.max-conversations", Integer.toString(2 * conversations)));
        for (Service stage : Cluster.STAGES) {
            int port = Node.freePort();
            settings.put(stage.prefix() + ".port", Integer.toString(port));
            settings.put("antiphon.gateway." + SETTINGS.get(stage), "127.0.0.1:" + port);
        }
        return settings;
    }

    static Connection awaitHealthy(String gateway) throws Exception {
        Connection api = new Connection(URI.create("http://" + gateway), null);
        Wait.until("the gateway is healthy", api::isHealthy);
        return api;
    }

    @Override
    public void close() {
        List.of(gateway, stages, kafka).forEach(Node::close);
    }
}
