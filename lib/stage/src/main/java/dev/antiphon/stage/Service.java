package dev.antiphon.stage;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The five services, and how each is started. Several can share one JVM, and start at the same time. */
public enum Service {
    GATEWAY("gateway", "antiphon.gateway", 8080),
    THINKER("thinker", "antiphon.thinker", 50051),
    TALKER("talker", "antiphon.talker", 50052),
    CODEC2WAV("codec2wav", "antiphon.codec2wav", 50053),
    ASR_SCORER("asr-scorer", "antiphon.asr", 50054);

    static {
        NameCache.shorten();
    }

    private final String label;
    private final String prefix;
    private final int defaultPort;

    Service(String label, String prefix, int defaultPort) {
        this.label = label;
        this.prefix = prefix;
        this.defaultPort = defaultPort;
    }

    /** The name on the command line and in reports, such as {@code asr-scorer}. */
    public String label() {
        return label;
    }

    /** Of the service's own settings, such as {@code antiphon.asr}. */
    public String prefix() {
        return prefix;
    }

    public int defaultPort() {
        return defaultPort;
    }

    /**
     * Starts the service inside this program and returns once it is ready. Stopping it is left to the caller.
     *
     * @param settings Spring properties, which outrank the environment and files; a port of 0 takes any free one
     * @param shared stays the caller's to close; without it a stage opens its own
     * @throws StartException with one line that names the cause
     */
    public RunningService start(Class<?> application, Map<String, String> settings, @Nullable Compute shared) {
        String[] args = settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
        return new Startup(this, application, shared).start(args);
    }

    /** The whole of a service's {@code main}: it runs until the process is told to stop. */
    @SuppressWarnings("SystemExitOutsideMain")
    public void run(Class<?> application, String[] args) {
        Logging.showTurns();
        try {
            RunningService running = new Startup(this, application, null).start(args);
            Runtime.getRuntime().addShutdownHook(new Thread(running::close, label + "-shutdown"));
            StopSignals.handle(
                    running::drain,
                    () -> System.exit(0),
                    () -> Runtime.getRuntime().halt(StopSignals.INTERRUPTED));
            System.err.println(label + " is ready on " + running.address());
        } catch (StartException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
