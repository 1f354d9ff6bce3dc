package dev.antiphon.stage.trace;

import static io.opentelemetry.api.trace.Span.fromContext;

import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.Map;

/** The OpenTelemetry span that a context holds. A context without one stands before the start of a trace. */
record OtlpSpan(Tracer tracer, Context context) implements Span {
    private static final TextMapGetter<Map<String, String>> READER =
            (headers, name) -> headers == null ? null : headers.get(name);

    @Override
    public Span start(String name, Kind kind) {
        var child = tracer.spanBuilder(name)
                .setParent(context)
                .setSpanKind(SpanKind.valueOf(kind.name()))
                .startSpan();
        return new OtlpSpan(tracer, Context.root().with(child));
    }

    @Override
    public Span following(Map<String, String> headers) {
        return new OtlpSpan(tracer, W3CTraceContextPropagator.getInstance().extract(context, headers, READER));
    }

    @Override
    public Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        W3CTraceContextPropagator.getInstance().inject(context, headers, (_, name, value) -> headers.put(name, value));
        return headers;
    }

    @Override
    public String traceId() {
        SpanContext ids = fromContext(context).getSpanContext();
        return ids.isSampled() ? ids.getTraceId() : "";
    }

    @Override
    public void rename(String name) {
        fromContext(context).updateName(name);
    }

    @Override
    public void set(String key, String value) {
        fromContext(context).setAttribute(key, value);
    }

    @Override
    public void set(String key, long value) {
        fromContext(context).setAttribute(key, value);
    }

    @Override
    public void note(String event) {
        fromContext(context).addEvent(event);
    }

    @Override
    public void fail(String errorType) {
        fromContext(context).setStatus(StatusCode.ERROR).setAttribute("error.type", errorType);
    }

    @Override
    public void end() {
        fromContext(context).end();
    }
}
