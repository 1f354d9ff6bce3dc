package dev.antiphon.stage;

import java.security.Security;

/** The JVM remembers an address for 30 s and a failed lookup for 10, which is far too long for replicas that move. */
final class NameCache {
    private static final String SECONDS = "1";

    private NameCache() {}

    /** It takes effect only before the process's first lookup. The JDK's own system properties win. */
    static void shorten() {
        shorten("ttl");
        shorten("negative.ttl");
    }

    private static void shorten(String limit) {
        Security.setProperty("networkaddress.cache." + limit, System.getProperty("sun.net.inetaddr." + limit, SECONDS));
    }
}
