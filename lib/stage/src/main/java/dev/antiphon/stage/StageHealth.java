package dev.antiphon.stage;

import dev.antiphon.stage.grpc.Calls;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.services.HealthStatusManager;
import java.time.Duration;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** gRPC's health service. It is SERVING from the first, since the port opens only after the model is warm. */
public final class StageHealth implements BindableService, Drainable, ApplicationListener<ContextClosedEvent> {
    private final HealthStatusManager health = new HealthStatusManager();
    private final Calls calls;

    public StageHealth(Calls calls) {
        this.calls = calls;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return health.getHealthService().bindService();
    }

    @Override
    public void beginDrain(Duration limit) {
        calls.stopTaking();
        health.enterTerminalState();
    }

    @Override
    public boolean isDrained() {
        return calls.isIdle();
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (calls.isTaking()) {
            beginDrain(Duration.ZERO);
        } else {
            // They have had their time, and the gateways can move them to other replicas.
            calls.cancelAll();
        }
    }
}
