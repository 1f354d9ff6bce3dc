package dev.antiphon.gateway.api;

import dev.antiphon.gateway.keys.KeyRing;
import dev.antiphon.stage.tls.Tls;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;

/** Who may come in, and over what. See docs/security.md. */
public final class Door {
    private static final String PREFIX = "antiphon.gateway.";

    final KeyRing keys;
    final Sites sites;
    private final Optional<Tls> tls;

    /** Throws {@link IllegalArgumentException} if a setting is wrong, or would leave the gateway open to a network. */
    public Door(Binder settings) {
        keys = new KeyRing(
                text(settings, "api-key"), map(settings, "keys"), map(settings, "limits"), text(settings, "key-file"));
        String host = settings.bind(PREFIX + "host", String.class).orElseGet(() -> "");
        boolean noAuth = settings.bind(PREFIX + "no-auth", Boolean.class).orElseGet(() -> false);
        if (!keys.isLocked() && !noAuth && !isLoopback(host)) {
            throw new IllegalArgumentException("anybody who can reach " + host + " could use this server; give it a key"
                    + " with --api-key (" + PREFIX + "api-key), or allow that with --no-auth (" + PREFIX + "no-auth)");
        }
        sites = new Sites(host, list(settings, "allowed-hosts"), list(settings, "realtime.allowed-origins"));
        tls = Tls.ofGateway(settings);
    }

    public Optional<Tls> tls() {
        return tls;
    }

    public String scheme() {
        return tls.isPresent() ? "https" : "http";
    }

    public boolean needsKey() {
        return keys.isLocked();
    }

    private static boolean isLoopback(String host) {
        try {
            return InetAddress.getByName(host).isLoopbackAddress();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("the host " + host + " is unknown", e);
        }
    }

    private static String text(Binder settings, String name) {
        // Spring would take a list for no value, and the gateway would be open.
        if (settings.bind(PREFIX + name + "[0]", String.class).isBound()) {
            throw new IllegalArgumentException(
                    PREFIX + name + " takes one value; several keys go under " + PREFIX + "keys");
        }
        return settings.bind(PREFIX + name, String.class).orElseGet(() -> "");
    }

    private static List<String> list(Binder settings, String name) {
        return settings.bind(PREFIX + name, Bindable.listOf(String.class)).orElseGet(List::of);
    }

    private static Map<String, String> map(Binder settings, String name) {
        if (!settings.bind(PREFIX + name, String.class).orElseGet(() -> "").isBlank()) {
            throw new IllegalArgumentException(PREFIX + name + " takes no value itself; the settings go under it");
        }
        return settings.bind(PREFIX + name, Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of);
    }
}
