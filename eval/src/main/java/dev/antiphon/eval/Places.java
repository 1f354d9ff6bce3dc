package dev.antiphon.eval;

import java.util.regex.Pattern;

/** Results are shared, so a message in one holds neither an address, which may have a password, nor a home folder. */
public final class Places {
    private Places() {}

    public static String without(String message) {
        return withoutHome(message.replaceAll("https?://[^\\s;,]+", "the server"));
    }

    public static String withoutHome(String text) {
        String home = System.getProperty("user.home", "");
        return home.length() > 1 ? text.replaceAll(Pattern.quote(home) + "(?![\\w-])", "~") : text;
    }
}
