package dev.antiphon.stage.tls;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.netty.handler.ssl.util.KeyManagerFactoryWrapper;
import io.netty.handler.ssl.util.TrustManagerFactoryWrapper;
import java.util.Map;
import org.springframework.boot.autoconfigure.ssl.SslBundleRegistrar;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslManagerBundle;

/** Mutual TLS between the gateway and the stages, in the forms that gRPC and Spring take it. */
public final class GrpcTls {
    private static final String BUNDLE = "antiphon";

    /** Makes a stage's server use {@link #bundle}. */
    public static final Map<String, Object> SERVER_SETTINGS = Map.of(
            "spring.grpc.server.ssl.enabled",
            true,
            "spring.grpc.server.ssl.secure",
            true,
            "spring.grpc.server.ssl.bundle",
            BUNDLE,
            "spring.grpc.server.ssl.client-auth",
            "require");

    private GrpcTls() {}

    /** Plain text, if TLS is not set up. */
    public static ChannelCredentials credentials(Binder settings) {
        return Tls.ofGrpc(settings)
                .map(tls -> TlsChannelCredentials.newBuilder()
                        .keyManager(tls.identity())
                        .trustManager(tls.trust())
                        .build())
                .orElseGet(InsecureChannelCredentials::create);
    }

    public static SslBundleRegistrar bundle(Tls tls) {
        var managers = SslManagerBundle.of(
                new KeyManagerFactoryWrapper(tls.identity()), new TrustManagerFactoryWrapper(tls.trust()));
        return registry -> registry.registerBundle(BUNDLE, SslBundle.of(null, null, null, null, managers));
    }
}
