package dev.antiphon.stage.grpc;

import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.TurnContext;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;

/** What both ends of a turn's gRPC call say about it. */
final class CallSpans {
    static final Metadata.Key<String> TURN_ID = key("antiphon-turn-id");

    private CallSpans() {}

    static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    static TurnContext start(TurnContext parent, MethodDescriptor<?, ?> method, Span.Kind kind) {
        TurnContext call = parent.start(method.getFullMethodName(), kind);
        call.span().set("rpc.system", "grpc");
        return call;
    }

    /** A status's description may quote the request, so only its code is kept. */
    static void end(Span span, Status status) {
        span.set("rpc.grpc.status_code", status.getCode().value());
        switch (status.getCode()) {
            case OK, CANCELLED, RESOURCE_EXHAUSTED, INVALID_ARGUMENT -> {}
            default -> span.fail(status.getCode().name());
        }
        span.end();
    }
}
