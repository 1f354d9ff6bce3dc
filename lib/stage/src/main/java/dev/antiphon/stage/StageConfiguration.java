package dev.antiphon.stage;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.stage.flow.Audience;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.grpc.Priorities;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerAutoConfiguration;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerExecutorProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.grpc.server.GlobalServerInterceptor;

/** The beans of the four gRPC servers. */
@Configuration(proxyBeanMethods = false)
@Import({DescribeEndpoint.class, StageMonitoring.class})
@ImportAutoConfiguration({SslAutoConfiguration.class, GrpcServerAutoConfiguration.class})
class StageConfiguration {
    @Bean
    @ConditionalOnMissingBean
    Compute compute(Environment environment) {
        Binder settings = Binder.get(environment);
        return Compute.open(
                settings.bind("antiphon.threads", Integer.class).orElseGet(() -> 0),
                settings.bind("antiphon.device", String.class).orElseGet(() -> "auto"));
    }

    @Bean(destroyMethod = "")
    ComputePool computePool(Compute compute) {
        return compute.pool();
    }

    @Bean(destroyMethod = "")
    Device device(Compute compute) {
        return compute.device();
    }

    @Bean
    Calls calls(Service service, MeterRegistry meters, Compute compute, ApplicationContext context) {
        Optional<Audience> audience = Binder.get(context.getEnvironment())
                .bindOrCreate(AdmissionSettings.PREFIX, AdmissionSettings.class)
                .audience(compute);
        return new Calls(service.label(), meters, audience.filter(_ -> admitsListeners(service, context)));
    }

    /**
     * Of stages that share a pool the talker alone does, since it is asked first and the time of all is measured there. A
     * stage with another server behind it has no time of its own to measure.
     */
    private static boolean admitsListeners(Service service, ApplicationContext context) {
        return service == Service.TALKER
                || (service != Service.ASR_SCORER
                        && !context.containsBean("sharedCompute")
                        && context.getBeanProvider(Standing.class).getIfAvailable() == null);
    }

    @Bean
    @GlobalServerInterceptor
    Priorities priorities() {
        return new Priorities();
    }

    /** Callbacks only hand over to each call's own thread, so they run on the transport's and save a hop. */
    @Bean
    GrpcServerExecutorProvider grpcExecutor() {
        return () -> Runnable::run;
    }

    @Bean
    StageHealth grpcHealth(Calls calls) {
        return new StageHealth(calls);
    }
}
