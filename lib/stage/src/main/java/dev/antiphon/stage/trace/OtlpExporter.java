package dev.antiphon.stage.trace;

import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.exporter.internal.FailedExportException;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts spans over HTTP, and says once that the collector is away and once that it is back. */
final class OtlpExporter implements SpanExporter {
    private static final Logger LOG = LoggerFactory.getLogger(Tracing.class);

    private final String service;
    private final TraceSettings settings;
    private final SpanExporter http;
    private final AtomicBoolean failing = new AtomicBoolean();

    OtlpExporter(String service, TraceSettings settings) {
        this.service = service;
        this.settings = settings;
        http = OtlpHttpSpanExporter.builder()
                .setEndpoint(settings.endpoint().toString())
                .setHeaders(settings::headers)
                .setMeterProvider(MeterProvider.noop())
                .build();
    }

    @Override
    public CompletableResultCode export(Collection<SpanData> spans) {
        CompletableResultCode result = http.export(spans);
        return result.whenComplete(() -> {
            boolean failed = !result.isSuccess();
            if (failing.getAndSet(failed) == failed) {
                return;
            }
            if (failed) {
                LOG.warn(
                        "The {} is dropping its spans, as {} {}", service, settings, why(result.getFailureThrowable()));
            } else {
                LOG.info("The {}'s spans reach {} again", service, settings);
            }
        });
    }

    private static String why(@Nullable Throwable failure) {
        return failure instanceof FailedExportException.HttpExportException refusal && refusal.getResponse() != null
                ? "answers " + refusal.getResponse().getStatusCode()
                : "cannot be reached";
    }

    @Override
    public CompletableResultCode flush() {
        return http.flush();
    }

    @Override
    public CompletableResultCode shutdown() {
        return http.shutdown();
    }
}
