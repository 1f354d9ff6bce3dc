package dev.antiphon.stage;

import dev.antiphon.stage.trace.OtlpTracing;
import dev.antiphon.stage.trace.TraceSettings;
import dev.antiphon.stage.trace.Tracing;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Without a collector's address, no class of OpenTelemetry is loaded. */
@Configuration(proxyBeanMethods = false)
class TracingConfiguration {
    @Bean
    Tracing tracing(Service service, Environment environment) {
        Binder settings = Binder.get(environment);
        String endpoint =
                settings.bind("antiphon.tracing.endpoint", String.class).orElseGet(() -> "");
        if (endpoint.isBlank()) {
            return Tracing.OFF;
        }
        Map<String, String> headers = settings.bind(
                        "antiphon.tracing.headers", Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of);
        double sampleRate =
                settings.bind("antiphon.tracing.sample-rate", Double.class).orElseGet(() -> 1.0);
        return new OtlpTracing(service.label(), Build.id(), TraceSettings.of(endpoint, headers, sampleRate));
    }
}
