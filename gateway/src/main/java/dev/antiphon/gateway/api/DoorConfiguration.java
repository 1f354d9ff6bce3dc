package dev.antiphon.gateway.api;

import dev.antiphon.stage.tls.Tls;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;
import org.apache.tomcat.util.net.SSLUtil;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Puts the {@link Door} in front of the routes. */
@Configuration(proxyBeanMethods = false)
@Import({OriginFilter.class, ApiKeyFilter.class, SocketGate.class})
class DoorConfiguration implements WebMvcConfigurer {
    @Bean
    Door door(Environment environment) {
        return new Door(Binder.get(environment));
    }

    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> ports(Door door, Environment environment) {
        Binder settings = Binder.get(environment);
        return tomcat -> {
            door.tls().ifPresent(tls -> tomcat.addConnectorCustomizers(connector -> secure(connector, tls)));
            // Startup has tried the port, and filled the host in.
            settings.bind("antiphon.gateway.management-port", Integer.class)
                    .ifBound(port -> new ManagementPort(
                                    environment.getRequiredProperty("antiphon.gateway.management-host"), port)
                            .addTo(tomcat));
        };
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new ApiKeyFilter.AdminsOnly()).addPathPatterns("/v1/status", ApiKeyFilter.METRICS);
    }

    private static void secure(Connector connector, Tls tls) {
        var host = new SSLHostConfig();
        host.setProtocols("TLSv1.2+TLSv1.3");
        var certificate = new SSLHostConfigCertificate(host, SSLHostConfigCertificate.Type.UNDEFINED);
        certificate.setSslContext(SSLUtil.createSSLContext(tls.context(), tls.identity(), tls.trust()));
        host.addCertificate(certificate);
        connector.addSslHostConfig(host);
        ((AbstractHttp11Protocol<?>) connector.getProtocolHandler()).setSSLEnabled(true);
        connector.setScheme("https");
        connector.setSecure(true);
    }
}
