package dev.antiphon.stage.grpc;

import dev.antiphon.v1.DecideEvent;
import dev.antiphon.v1.DecodeEvent;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeRequest;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.TimeUnit;

/**
 * Times each call's first output. A recogniser's wait counts from the last audio before it, codec2wav's from its first
 * frames, and the others' from the call's opening.
 */
public final class FirstOutputs implements ServerInterceptor {
    private final Timer waits;

    public FirstOutputs(Timer waits) {
        this.waits = waits;
    }

    @Override
    public <I, O> ServerCall.Listener<I> interceptCall(
            ServerCall<I, O> call, Metadata metadata, ServerCallHandler<I, O> next) {
        TimedCall<I, O> timed = new TimedCall<>(call);
        return new SimpleForwardingServerCallListener<>(next.startCall(timed, metadata)) {
            private boolean hasFrames;

            @Override
            public void onMessage(I message) {
                if (message instanceof TranscribeRequest) {
                    timed.since = System.nanoTime();
                } else if (!hasFrames && message instanceof DecodeRequest request && request.hasFrames()) {
                    hasFrames = true;
                    timed.since = System.nanoTime();
                }
                super.onMessage(message);
            }
        };
    }

    private static boolean isOutput(Object message) {
        return switch (message) {
            case TranscribeEvent event -> !event.hasHeartbeat();
            case GenerateEvent event -> event.hasText() || event.hasToolCall();
            case DecideEvent event -> event.hasAnswer();
            case SpeakEvent event -> event.hasFrames();
            case DecodeEvent event -> event.hasAudio();
            default -> false;
        };
    }

    private final class TimedCall<I, O> extends SimpleForwardingServerCall<I, O> {
        volatile long since = System.nanoTime();
        private boolean timed;

        TimedCall(ServerCall<I, O> call) {
            super(call);
        }

        @Override
        public void sendMessage(O message) {
            super.sendMessage(message);
            if (!timed && isOutput(message)) {
                timed = true;
                waits.record(System.nanoTime() - since, TimeUnit.NANOSECONDS);
            }
        }
    }
}
