package dev.antiphon.stage;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private static final String LOOPBACK = "127.0.0.1";

    private final Service service;
    private final Class<?> application;
    private final @Nullable Compute shared;
    private String host = LOOPBACK;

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
        if (shared != null) {
            context.getBeanFactory().registerSingleton("sharedCompute", shared);
        }
    }

    /** Turns the service's own host and ports into Spring's, which services in one JVM could not set apart. */
    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        Binder settings = Binder.get(event.getEnvironment());
        Logging.apply(event.getEnvironment());
        host = settings.bind(service.prefix() + ".host", String.class).orElseGet(() -> LOOPBACK);
        int port = settings.bind(service.prefix() + ".port", Integer.class).orElseGet(service::defaultPort);

        Map<String, Object> derived = new HashMap<>();
        if (service == Service.GATEWAY) {
            listen("server", port, derived);
        } else {
            listen("spring.grpc.server", port, derived);
            settings.bind(service.prefix() + ".management-port", Integer.class).ifBound(managementPort -> {
                listen("server", managementPort, derived);
                derived.put("spring.main.web-application-type", "servlet");
            });
        }
        event.getEnvironment().getPropertySources().addFirst(new MapPropertySource("listeners", derived));
    }

    /** Tries the port first, so that nobody waits for a model to load only to hear that the port is taken. */
    private void listen(String server, int port, Map<String, Object> derived) {
        try {
            new ServerSocket(port, 1, InetAddress.getByName(host)).close();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("the host " + host + " is unknown", e);
        } catch (IOException e) {
            boolean taken = String.valueOf(e.getMessage()).contains("in use");
            throw new IllegalStateException(
                    taken
                            ? "port " + port + " on " + host + " is already in use"
                            : "cannot listen on port " + port + " of " + host + ": " + e.getMessage(),
                    e);
        }
        derived.put(server + ".address", host);
        derived.put(server + ".port", port);
    }

    private int boundPort(ConfigurableApplicationContext context) {
        return service == Service.GATEWAY
                ? HttpConfiguration.boundPort(context)
                : context.getBean(GrpcServerLifecycle.class).getPort();
    }
}
