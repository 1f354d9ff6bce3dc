package dev.antiphon.gateway.api;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Reads the file that a URL holds, or fetches the one that it names if the operator allows its host. */
final class MediaUrls implements AutoCloseable {
    /** The type is ignored, and may have commas of its own, as a browser's list of codecs does. */
    private static final Pattern DATA = Pattern.compile("\\s*data:.{0,200}?;base64,", Pattern.CASE_INSENSITIVE);

    private static final int MAX_URL = 8192;
    private static final int MAX_REDIRECTS = 5;

    private final AllowedHosts hosts;
    private final Duration timeout;
    private final int maxBytes;
    private final @Nullable HttpClient http;

    MediaUrls(MediaSettings settings) {
        hosts = new AllowedHosts(settings.hosts());
        timeout = settings.fetchTimeout();
        maxBytes = (int) settings.maxSize().toBytes();
        // It follows no redirect by itself.
        http = hosts.isEmpty()
                ? null
                : HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    /** The file is charged to the request while {@code use} runs. */
    <T> T read(String url, String param, RequestMemory memory, Function<byte[], T> use) {
        Matcher data = DATA.matcher(url);
        if (data.lookingAt()) {
            return use.apply(limited(base64(url.substring(data.end()), param), param));
        }
        if (!url.matches("(?is)\\s*https?://.*") || url.length() > MAX_URL) {
            throw ApiException.invalid(param, "'" + param + "' must be a URL such as data:image/png;base64,…");
        }
        try {
            return fetch(URI.create(url.strip().replace(" ", "%20")), param, memory, use);
        } catch (IllegalArgumentException e) {
            throw unfetched(param, "its address, or one that it redirects to, is malformed");
        } catch (HttpTimeoutException | TimeoutException e) {
            throw unfetched(param, "it took over " + timeout.toMillis() / 1000.0 + " s");
        } catch (SSLException e) {
            throw unfetched(param, "no secure connection could be made");
        } catch (IOException | ExecutionException e) {
            throw unfetched(param, "the connection failed");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unfetched(param, "the gateway is stopping");
        }
    }

    private <T> T fetch(URI first, String param, RequestMemory memory, Function<byte[], T> use)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        long deadline = System.nanoTime() + timeout.toNanos();
        URI url = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            if (http == null || !hosts.allows(url)) {
                throw forbidden(param, redirects > 0);
            }
            HttpRequest request = HttpRequest.newBuilder(url)
                    .header("User-Agent", "Antiphon")
                    .timeout(Duration.ofNanos(Math.max(1, deadline - System.nanoTime())))
                    .build();
            HttpResponse<InputStream> response = http.send(request, HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body = response.body()) {
                Optional<String> next = response.headers().firstValue("Location");
                if (response.statusCode() / 100 == 3 && next.isPresent()) {
                    url = url.resolve(next.get());
                    continue;
                }
                if (response.statusCode() != 200) {
                    throw unfetched(param, "its server answered " + response.statusCode());
                }
                long length =
                        response.headers().firstValueAsLong("Content-Length").orElse(maxBytes);
                if (length > maxBytes) {
                    throw tooLarge(param);
                }
                // It is read in pieces, and then joined.
                try (RequestMemory.Loan _ = memory.lend(2 * length)) {
                    return use.apply(limited(readBy(deadline, body), param));
                }
            }
        }
        throw unfetched(param, "it redirects more than " + MAX_REDIRECTS + " times");
    }

    /** Closing the body ends the thread. */
    private byte[] readBy(long deadline, InputStream body)
            throws InterruptedException, ExecutionException, TimeoutException {
        FutureTask<byte[]> reading = new FutureTask<>(() -> body.readNBytes(maxBytes + 1));
        Thread.startVirtualThread(reading);
        return reading.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    /** In either alphabet, with or without line breaks. */
    private static byte[] base64(String text, String param) {
        try {
            return Base64.getDecoder()
                    .decode(text.replace("\n", "")
                            .replace("\r", "")
                            .strip()
                            .replace('-', '+')
                            .replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw ApiException.invalid(param, "the data of '" + param + "' is not base64: " + e.getMessage());
        }
    }

    private byte[] limited(byte[] file, String param) {
        if (file.length > maxBytes) {
            throw tooLarge(param);
        }
        return file;
    }

    private ApiException tooLarge(String param) {
        String limit = maxBytes % (1 << 20) == 0 ? (maxBytes >> 20) + " MiB" : maxBytes + " bytes";
        return ApiException.tooLarge(param, "the file is larger than " + limit);
    }

    private static ApiException forbidden(String param, boolean redirected) {
        return new ApiException(
                HttpStatus.BAD_REQUEST,
                "url_not_allowed",
                param,
                "'" + param + "' " + (redirected ? "redirects to" : "names") + " a host that is not in this server's"
                        + " antiphon.gateway.media.hosts; send the file as a data: URL");
    }

    private static ApiException unfetched(String param, String why) {
        return new ApiException(
                HttpStatus.BAD_REQUEST, "fetch_failed", param, "'" + param + "' could not be fetched: " + why);
    }

    @Override
    public void close() {
        if (http != null) {
            http.shutdownNow();
        }
    }
}
