package dev.antiphon.models;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections as curl would: the JDK by itself heeds neither the proxy variables nor {@code SSL_CERT_FILE}.
 * They are {@link HttpURLConnection}s because those, unlike the newer client, time out in the middle of a body.
 */
final class Connections {
    private final HubSettings settings;
    private @Nullable SSLSocketFactory sockets;

    Connections(HubSettings settings) {
        this.settings = settings;
    }

    HttpURLConnection open(URI uri) throws IOException {
        Optional<URI> proxy = proxyFor(uri);
        var connection = (HttpURLConnection)
                (proxy.isPresent()
                        ? uri.toURL().openConnection(asProxy(proxy.get()))
                        : uri.toURL().openConnection());
        proxy.map(URI::getUserInfo).ifPresent(login -> connection.setAuthenticator(new ProxyLogin(login)));
        Optional<String> certificates = settings.get("SSL_CERT_FILE");
        if (connection instanceof HttpsURLConnection secure && certificates.isPresent()) {
            secure.setSSLSocketFactory(trusting(Path.of(certificates.get())));
        }
        int timeoutMs = (int) settings.timeout().toMillis();
        connection.setConnectTimeout(Math.min(timeoutMs, 10_000));
        connection.setReadTimeout(timeoutMs);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("User-Agent", "antiphon");
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("Accept-Encoding", "identity");
        return connection;
    }

    Optional<URI> proxyFor(URI uri) {
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        boolean exempt = Stream.of(settings.get("no_proxy", "NO_PROXY")
                        .orElse("")
                        .toLowerCase(Locale.ROOT)
                        .split("[,\\s]+"))
                .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
                .anyMatch(entry -> entry.equals("*")
                        || ("." + host).endsWith("." + entry)
                        || entry.equals(host + ":" + uri.getPort()));
        if (exempt) {
            return Optional.empty();
        }
        String name = uri.getScheme() + "_proxy";
        return settings.get(name, name.toUpperCase(Locale.ROOT), "all_proxy", "ALL_PROXY")
                .map(proxy -> HubSettings.webAddress(proxy.contains("://") ? proxy : "http://" + proxy)
                        .orElseThrow(() -> new ModelException(name + " or all_proxy is not an HTTP proxy's address")));
    }

    private static Proxy asProxy(URI proxy) {
        int port = proxy.getPort() < 0 ? 80 : proxy.getPort();
        return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port));
    }

    private synchronized SSLSocketFactory trusting(Path bundle) {
        if (sockets == null) {
            sockets = Certificates.trusting(bundle).getSocketFactory();
        }
        return sockets;
    }

    /** Gives {@code user:password} to the proxy, and to nobody else. */
    private static final class ProxyLogin extends Authenticator {
        private final String[] login;

        ProxyLogin(String login) {
            this.login = (login.contains(":") ? login : login + ":").split(":", 2);
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return getRequestorType() == RequestorType.PROXY
                    ? new PasswordAuthentication(login[0], login[1].toCharArray())
                    : null;
        }
    }
}
