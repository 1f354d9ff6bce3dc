package dev.antiphon.stage.trace;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** OpenTelemetry's SDK. Spans leave in batches from a thread of its own, and are dropped when too many wait. */
public final class OtlpTracing implements Tracing {
    private static final Duration BATCH_PERIOD = Duration.ofSeconds(1);
    private static final Duration GOODBYE = Duration.ofSeconds(2);

    /** Those of about a thousand turns, at a gateway. */
    private static final int MOST_WAITING_SPANS = 8_192;

    private final SdkTracerProvider provider;
    private final Tracer tracer;

    public OtlpTracing(String service, String build, TraceSettings settings) {
        Attributes identity = Attributes.builder()
                .put("service.name", "antiphon-" + service)
                .put("service.version", build)
                .put("service.instance.id", UUID.randomUUID().toString())
                .build();
        provider = SdkTracerProvider.builder()
                .addResource(Resource.create(identity))
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(settings.sampleRate())))
                .addSpanProcessor(BatchSpanProcessor.builder(new OtlpExporter(service, settings))
                        .setScheduleDelay(BATCH_PERIOD)
                        .setMaxQueueSize(MOST_WAITING_SPANS)
                        .build())
                .build();
        tracer = provider.get("dev.antiphon");
    }

    @Override
    public Span parent(Map<String, String> headers) {
        return new OtlpSpan(tracer, Context.root()).following(headers);
    }

    /** A collector that is away must not hold the service up. */
    @Override
    public void close() {
        provider.shutdown().join(GOODBYE.toMillis(), TimeUnit.MILLISECONDS);
    }
}
