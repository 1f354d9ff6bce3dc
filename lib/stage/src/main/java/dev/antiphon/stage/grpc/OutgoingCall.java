package dev.antiphon.stage.grpc;

import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.TurnContext;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;

/** A call that tells its stage whose turn it serves. Each try at a replica is a span of its own. */
public final class OutgoingCall<I, O> extends SimpleForwardingClientCall<I, O> {
    private final TurnContext turn;

    public OutgoingCall(TurnContext parent, Channel channel, String address, MethodDescriptor<I, O> method) {
        super(channel.newCall(method, CallOptions.DEFAULT));
        turn = CallSpans.start(parent, method, Span.Kind.CLIENT);
        turn.span().set("antiphon.replica", address);
    }

    @Override
    public void start(Listener<O> listener, Metadata metadata) {
        metadata.put(CallSpans.TURN_ID, turn.turnId());
        turn.span().headers().forEach((name, value) -> metadata.put(CallSpans.key(name), value));
        super.start(
                new SimpleForwardingClientCallListener<>(listener) {
                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        CallSpans.end(turn.span(), status);
                        turn.run(() -> super.onClose(status, trailers));
                    }
                },
                metadata);
    }
}
