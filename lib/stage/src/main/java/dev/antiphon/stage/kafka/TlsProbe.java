package dev.antiphon.stage.kafka;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.utils.Utils;

/**
 * Notices a broker that wants TLS before a client without it connects. That client would read the broker's alert as the
 * length of a 350 MB answer, allocate it at every try, and report only a timeout.
 */
public final class TlsProbe {
    private static final int PATIENCE_MS = 1000;

    /** ApiVersions, version 0, with no client id: every broker answers it before any login. */
    private static final byte[] REQUEST = HexFormat.of().parseHex("0000000a0012000000000001ffff");

    private static final byte[] TLS_ALERT = {0x15, 0x03};

    private TlsProbe() {}

    /** Asks the first broker of the address. Empty also if that one does not answer. */
    public static Optional<Problem> mismatch(String who, ClientSettings clients) {
        String protocol = CommonClientConfigs.SECURITY_PROTOCOL_CONFIG;
        if (clients.properties().word(protocol, "plaintext").endsWith("ssl")) {
            return Optional.empty();
        }
        String first = clients.address().split(",", 2)[0];
        String host = Utils.getHost(first);
        Integer port = Utils.getPort(first);
        if (host == null || port == null || port > 0xffff) {
            return Optional.empty();
        }
        try (Socket broker = new Socket()) {
            broker.connect(new InetSocketAddress(host, port), PATIENCE_MS);
            broker.setSoTimeout(PATIENCE_MS);
            broker.getOutputStream().write(REQUEST);
            if (Arrays.equals(broker.getInputStream().readNBytes(TLS_ALERT.length), TLS_ALERT)) {
                String cure = "set " + ClientProperties.SETTING + "." + protocol + " to SSL or SASL_SSL";
                return Optional.of(new Problem("Kafka expects TLS of " + who + ": " + cure, "", true));
            }
        } catch (IOException away) {
            // The client finds that out for itself.
        }
        return Optional.empty();
    }
}
