package dev.antiphon.cli;

import dev.antiphon.stage.Service;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.EnumSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        sortOptions = false,
        description = {
            "Run the whole server in one process.",
            "It listens on port 8080, and brings its own Kafka unless --kafka names one."
        })
final class ServeCommand implements Callable<Integer> {
    static final String LISTENING = "Antiphon is listening on ";

    @Mixin
    ListenOptions listen = new ListenOptions();

    @Mixin
    ModelOptions models = new ModelOptions();

    @Override
    public Integer call() throws InterruptedException {
        Shutdown.expectSignal();
        Settings settings = listen.applyTo(models.settings(), Service.GATEWAY);
        Server server = Shutdown.closeLater(new Server(EnumSet.allOf(Stage.class)));
        URI url = server.start(settings).url();
        Shutdown.drainOnSigterm(server::drain);
        Shutdown.closeLater(() -> System.err.println("Stopping..."));

        System.err.printf(
                "Ready in %.1f s. Ctrl-C stops it. Try: ./antiphon ask \"Why is the sky blue?\" -o reply.wav --url %s%n",
                ManagementFactory.getRuntimeMXBean().getUptime() / 1000.0, url);
        System.out.println(LISTENING + url);
        ClassArchive.makeIfWanted();
        Shutdown.awaitSignal();
        return 0;
    }
}
