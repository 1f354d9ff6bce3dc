package dev.antiphon.stage;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.stage.grpc.FirstOutputs;
import dev.antiphon.stage.grpc.IncomingTurns;
import dev.antiphon.stage.trace.Tracing;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.GlobalServerInterceptor;

/** What watches the work of each of the four stages. */
@Configuration(proxyBeanMethods = false)
class StageMonitoring {
    @Bean
    @GlobalServerInterceptor
    IncomingTurns incomingTurns(Tracing tracing) {
        return new IncomingTurns(tracing);
    }

    @Bean
    @GlobalServerInterceptor
    FirstOutputs firstOutputs(MeterRegistry meters) {
        return new FirstOutputs(
                Meters.latency("antiphon.call.first.output", "The wait for a call's first output", meters));
    }

    @Bean
    Gauge computeQueue(ComputePool pool, MeterRegistry meters) {
        return Gauge.builder("antiphon.compute.jobs.waiting", pool::jobsWaiting)
                .description("Jobs that no compute thread of the process has taken yet")
                .register(meters);
    }
}
