package dev.antiphon.stage;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The source that this process was built from, as {@code scripts/launcher/identify.sh} recorded it. */
public final class Build {
    private static final Properties RECORDED = read();

    private Build() {}

    /**
     * As in {@code 0.1.0-SNAPSHOT+abc1234}. Uncommitted sources add {@code .changed.} and their checksum, and outside a
     * repository {@code source.} and the checksum stand for the commit. It is {@code unknown} if neither the launcher nor
     * Maven made the build.
     */
    public static String id() {
        return RECORDED.getProperty("id", "unknown");
    }

    /** The full hash; empty if built outside a repository. */
    public static String commit() {
        return RECORDED.getProperty("commit", "");
    }

    private static Properties read() {
        Properties recorded = new Properties();
        try (InputStream in = Build.class.getResourceAsStream("/antiphon-build.properties")) {
            if (in != null) {
                recorded.load(in);
            }
            return recorded;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the build's identity", e);
        }
    }
}
