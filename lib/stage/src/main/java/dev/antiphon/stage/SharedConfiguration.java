package dev.antiphon.stage;

import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.KafkaSettings;
import dev.antiphon.stage.kafka.Lane;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.concurrent.TimeUnit;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** The beans of every service. One that asks for none of the lazy ones never connects to Kafka. */
@Configuration(proxyBeanMethods = false)
@Import({Drain.class, HttpConfiguration.class, TracingConfiguration.class})
class SharedConfiguration {
    @Bean
    PrometheusMeterRegistry meterRegistry(Service service) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        registry.config().commonTags("service", service.label());
        return registry;
    }

    @Bean
    @Lazy
    Kafka kafka(Service service, Environment settings) {
        return new Kafka(service, KafkaSettings.read(settings));
    }

    @Bean
    @Lazy
    Handoffs handoffs(Kafka kafka, MeterRegistry meters) {
        Meters.watch(kafka, meters);
        return new Handoffs(kafka);
    }

    @Bean
    @Lazy
    Lane lane(Kafka kafka, MeterRegistry meters) {
        Meters.watch(kafka, meters);
        Timer delay = Meters.latency("antiphon.handoff.delay", "The time that text takes to cross Kafka", meters);
        return new Lane(kafka, millis -> delay.record(millis, TimeUnit.MILLISECONDS));
    }
}
