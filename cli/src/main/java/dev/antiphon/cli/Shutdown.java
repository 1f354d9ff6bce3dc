package dev.antiphon.cli;

import dev.antiphon.stage.StopSignals;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;

/** The one way out of the process, whether a command ends or a signal arrives. What was opened last closes first. */
final class Shutdown {
    private static final Duration PATIENCE = Duration.ofSeconds(25);
    private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();

    private static volatile int status = StopSignals.INTERRUPTED;
    private static volatile boolean begun;

    private Shutdown() {}

    static void install() {
        Scratch.adoptLaunchers();
        Runtime.getRuntime().addShutdownHook(new Thread(Shutdown::run, "shutdown"));
    }

    static <T extends AutoCloseable> T closeLater(T resource) {
        OPEN.push(resource);
        return resource;
    }

    /** From now on a signal is the command's normal end. */
    static void expectSignal() {
        status = 0;
    }

    /** For a server that is ready: from now on SIGTERM lets it finish its work first. */
    static void drainOnSigterm(Runnable drain) {
        StopSignals.handle(drain, () -> exit(0), () -> halt(StopSignals.INTERRUPTED));
    }

    /** Never returns: the process ends when it is told to stop. */
    static void awaitSignal() {
        while (true) {
            LockSupport.park();
        }
    }

    static boolean hasBegun() {
        return begun;
    }

    @SuppressWarnings("SystemExitOutsideMain")
    static void exit(int commandsStatus) {
        if (!begun) {
            status = commandsStatus;
        }
        System.exit(status);
    }

    /** Never returns, and closes nothing: that would wait for the thread that is reporting the cause. */
    static synchronized void abort(String cause) {
        PrintStream err = System.err;
        silence();
        err.println("antiphon: " + cause);
        halt(1);
    }

    /** For work that is being cut short, whose complaints would only bury the cause. */
    static void silence() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    private static void run() {
        begun = true;
        try {
            if (!Thread.ofPlatform().name("closing").start(Shutdown::closeAll).join(PATIENCE)) {
                System.err.println("antiphon: gave up waiting for the services to stop");
                status = 1;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            halt(status);
        }
    }

    private static void halt(int exitStatus) {
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            Scratch.removeOwn();
            System.out.flush();
        } finally {
            // Only a halt can choose the status once a signal has begun the shutdown.
            Runtime.getRuntime().halt(exitStatus);
        }
    }

    private static void closeAll() {
        for (AutoCloseable resource; (resource = OPEN.poll()) != null; ) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("antiphon: while stopping: " + CommandException.reason(e));
            }
        }
    }
}
