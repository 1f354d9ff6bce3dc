package dev.antiphon.stage;

import dev.antiphon.stage.tls.GrpcTls;
import dev.antiphon.stage.tls.Tls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.support.EnvironmentPostProcessorApplicationListener;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/** One start of one service, with only those parts of Spring Boot that it needs: five of them must start quickly. */
final class Startup implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(Startup.class);

    private final Service service;
    private final Class<?> application;
    private final @Nullable Compute shared;
    private String host = "";
    private Optional<Tls> tls = Optional.empty();

    Startup(Service service, Class<?> application, @Nullable Compute shared) {
        this.service = service;
        this.application = application;
        this.shared = shared;
    }

    RunningService start(String[] args) {
        try {
            ConfigurableApplicationContext context = configure().run(args);
            return new RunningService(context, host, boundPort(context));
        } catch (RuntimeException | LinkageError e) {
            LOG.debug("{} did not start", service.label(), e);
            throw new StartException(service, e);
        }
    }

    private SpringApplication configure() {
        SpringApplication spring = new SpringApplication(application, SharedConfiguration.class);
        if (service != Service.GATEWAY) {
            spring.addPrimarySources(List.of(StageConfiguration.class));
        }
        spring.setWebApplicationType(service == Service.GATEWAY ? WebApplicationType.SERVLET : WebApplicationType.NONE);
        spring.setBannerMode(Banner.Mode.OFF);
        spring.setLogStartupInfo(false);
        spring.setRegisterShutdownHook(false);
        // Boot's other listeners would set logging up again for each service, and preload classes that none uses.
        spring.setListeners(List.of(new EnvironmentPostProcessorApplicationListener(), this));
        spring.setInitializers(List.of(this::registerGivenBeans));
        spring.setDefaultProperties(Map.of(
                "spring.config.name",
                "antiphon-" + service.label(),
                "spring.application.name",
                service.label(),
                "spring.threads.virtual.enabled",
                true,
                "spring.lifecycle.timeout-per-shutdown-phase",
                "5s",
                "spring.grpc.server.shutdown.grace-period",
                "3s",
                "spring.grpc.server.inbound.message.max-size",
                service == Service.THINKER ? "64MB" : "16MB",
                "spring.web.resources.add-mappings",
                false,
                "spring.mvc.servlet.load-on-startup",
                1));
        return spring;
    }

    private void registerGivenBeans(ConfigurableApplicationContext context) {
        // Spring closes no singleton that it was given.
        context.getBeanFactory().registerSingleton("service", service);
        tls.ifPresent(own -> context.getBeanFactory().registerSingleton("grpcTls", GrpcTls.bundle(own)));
        if (shared != null) {
            context.getBeanFactory().registerSingleton("sharedCompute", shared);
        }
    }

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        Logging.apply(event.getEnvironment());
        var listeners = new Listeners(service, Binder.get(event.getEnvironment()));
        host = listeners.host;
        tls = listeners.tls;
        event.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("listeners", listeners.springSettings));
    }

    private int boundPort(ConfigurableApplicationContext context) {
        return service == Service.GATEWAY
                ? HttpConfiguration.boundPort(context)
                : context.getBean(GrpcServerLifecycle.class).getPort();
    }
}
