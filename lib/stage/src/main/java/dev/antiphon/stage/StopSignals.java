package dev.antiphon.stage;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** How a server's process takes signals. SIGTERM drains it and then exits, Ctrl-C exits, and a second signal halts. */
public final class StopSignals {
    /** The exit status of a process that a signal has cut short. */
    public static final int INTERRUPTED = 130;

    private StopSignals() {}

    /** Each action runs on the signal's own thread, and may wait. */
    public static void handle(Runnable drain, Runnable exit, Runnable halt) {
        AtomicBoolean signalled = new AtomicBoolean();
        on("INT", () -> (signalled.getAndSet(true) ? halt : exit).run());
        on("TERM", () -> {
            if (signalled.getAndSet(true)) {
                halt.run();
                return;
            }
            try {
                drain.run();
            } finally {
                exit.run();
            }
        });
    }

    /**
     * A shutdown hook can neither tell one signal from another nor see a second. The JDK supports {@code sun.misc.Signal}
     * for this, but naming it draws a compiler warning that cannot be suppressed.
     */
    private static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    StopSignals.class.getClassLoader(), new Class<?>[] {handlerType}, (_, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(action, arguments);
                        }
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            // As with -Xrs, or in a runtime without jdk.unsupported.
            LoggerFactory.getLogger(StopSignals.class)
                    .warn(
                            "SIG{} will stop this process without a drain: {}",
                            name,
                            String.valueOf(e instanceof InvocationTargetException ? e.getCause() : e));
        }
    }
}
