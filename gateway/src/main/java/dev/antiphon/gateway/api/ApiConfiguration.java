package dev.antiphon.gateway.api;

import java.time.Duration;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.apache.tomcat.util.buf.EncodedSolidusHandling;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The routes, and what they need of Tomcat. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({RealtimeSettings.class, MediaSettings.class})
@Import({
    ChatController.class,
    DecisionController.class,
    SpokenReplies.class,
    ModelsController.class,
    SpeechController.class,
    VoicesController.class,
    SpeechSockets.class,
    TranscriptionController.class,
    StatusController.class,
    TalkPageController.class,
    OpenApiController.class,
    ApiErrors.class,
    DoorConfiguration.class,
    DrainFilter.class,
    SocketDrain.class,
    MemoryFilter.class,
    TraceFilter.class,
    RealtimeController.class,
    RealtimeSockets.class,
    RealtimeMetrics.class,
    Recordings.class,
    Sights.class,
    ChatMessages.Source.class,
    TurnMetrics.class
})
public class ApiConfiguration {
    /** How long a client may neither send its request nor read its reply. */
    private static final Duration CLIENT_PATIENCE = Duration.ofSeconds(60);

    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> connections() {
        return tomcat -> {
            tomcat.addContextValves(new Hangup());
            tomcat.addContextCustomizers(TomcatErrors::install);
            tomcat.addConnectorCustomizers(connector -> {
                // OpenAI's clients encode the slash in a model's id. It stays encoded, so it never parts a path.
                connector.setEncodedSolidusHandling(EncodedSolidusHandling.PASS_THROUGH.getValue());
                if (connector.getProtocolHandler() instanceof AbstractHttp11Protocol<?> http) {
                    http.setConnectionTimeout((int) CLIENT_PATIENCE.toMillis());
                    http.setMaxHttpRequestHeaderSize(ClientSecrets.MAX_LENGTH + (8 << 10));
                    // Most clients read the refusal of a large upload only after they have sent it all.
                    http.setMaxSwallowSize(Integer.MAX_VALUE);
                }
            });
        };
    }
}
