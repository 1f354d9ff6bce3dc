package dev.antiphon.stage.grpc;

import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.stage.trace.TurnContext;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.Map;

/** Starts a stage's handlers in the context of the turn that an {@link OutgoingCall} names. */
public final class IncomingTurns implements ServerInterceptor {
    private final Tracing tracing;

    public IncomingTurns(Tracing tracing) {
        this.tracing = tracing;
    }

    @Override
    public <I, O> ServerCall.Listener<I> interceptCall(
            ServerCall<I, O> call, Metadata metadata, ServerCallHandler<I, O> next) {
        String turnId = metadata.get(CallSpans.TURN_ID);
        if (turnId == null) {
            return next.startCall(call, metadata);
        }
        Map<String, String> headers = Tracing.headers(name -> metadata.get(CallSpans.key(name)));
        // Only the gateway begins a trace.
        Span caller = headers.isEmpty() ? Span.NONE : tracing.parent(headers);
        TurnContext turn =
                CallSpans.start(new TurnContext(turnId, caller), call.getMethodDescriptor(), Span.Kind.SERVER);
        ServerCall<I, O> watched = new SimpleForwardingServerCall<>(call) {
            @Override
            public void close(Status status, Metadata trailers) {
                CallSpans.end(turn.span(), status);
                super.close(status, trailers);
            }
        };
        try (var _ = turn.enter()) {
            return new SimpleForwardingServerCallListener<>(next.startCall(watched, metadata)) {
                // A method with a single request is called from here.
                @Override
                public void onHalfClose() {
                    turn.run(super::onHalfClose);
                }

                @Override
                public void onCancel() {
                    CallSpans.end(turn.span(), Status.CANCELLED);
                    super.onCancel();
                }
            };
        }
    }
}
