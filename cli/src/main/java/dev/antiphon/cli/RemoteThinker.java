package dev.antiphon.cli;

import dev.antiphon.thinker.remote.Discovery;
import dev.antiphon.thinker.remote.RemoteServer;
import dev.antiphon.thinker.remote.UpstreamException;
import java.time.Duration;
import java.util.Optional;

/** A thinker whose model is a server's URL, as the commands see it. */
record RemoteThinker(RemoteServer server) {
    static final String MODEL = "antiphon.thinker.remote.model";
    static final String KEY = "antiphon.thinker.remote.api-key";
    static final String CONTEXT = "antiphon.thinker.remote.context-tokens";

    private static final Duration LOADING_LIMIT = Duration.ofMinutes(2);

    /** Empty if the thinker runs its own model. */
    static Optional<RemoteThinker> of(Settings settings) {
        return settings.text(Stage.THINKER.modelSetting())
                .filter(RemoteServer::isUrl)
                .map(url -> new RemoteThinker(RemoteServer.of(
                        url,
                        settings.text(MODEL).orElse(null),
                        settings.text(KEY).orElse(null),
                        settings.text(CONTEXT).isPresent() ? settings.number(CONTEXT, 0) : null)));
    }

    /** Fails before any model is fetched or loaded, unless the server is only loading its own. */
    void awaitServer() throws InterruptedException {
        boolean told = false;
        for (long start = System.nanoTime(); ; Thread.sleep(500)) {
            try {
                Discovery.ask(server);
                return;
            } catch (UpstreamException e) {
                if (e.fault() != UpstreamException.Fault.NOT_READY
                        || System.nanoTime() - start > LOADING_LIMIT.toNanos()) {
                    throw new CommandException("the thinker cannot reply: " + e.getMessage(), e);
                }
                if (!told) {
                    System.err.println("Waiting: " + e.getMessage());
                    told = true;
                }
            }
        }
    }

    /** For {@code doctor}; empty if the thinker runs its own model. */
    static Optional<Check> check(Settings settings) throws InterruptedException {
        String name = Stage.THINKER.service.label();
        try {
            Optional<RemoteServer> server = of(settings).map(RemoteThinker::server);
            return server.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            new Check(name, Check.Status.OK, Discovery.ask(server.get()) + ", on " + server.get()));
        } catch (UpstreamException | IllegalArgumentException e) {
            return Optional.of(new Check(name, Check.Status.FAIL, CommandException.reason(e)));
        }
    }
}
