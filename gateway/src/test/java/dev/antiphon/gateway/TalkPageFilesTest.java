package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class TalkPageFilesTest {
    private final Client client;

    TalkPageFilesTest(Rig rig) {
        client = rig.client;
    }

    @ParameterizedTest
    @CsvSource({
        "/, index.html, text/html",
        "/talk/capture-worklet.js, capture-worklet.js, text/javascript",
        "/talk/page.css, page.css, text/css",
        "/talk/icon.svg, icon.svg, image/svg+xml"
    })
    void eachFileIsServedAsWrittenWithItsTypeAndThePolicy(String path, String file, String type) throws Exception {
        HttpResponse<byte[]> response = client.get(path);

        assertThat(response.body()).isEqualTo(new ClassPathResource("talk/" + file).getContentAsByteArray());
        assertThat(response.headers().firstValue("Content-Type")).contains(type + ";charset=UTF-8");
        assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none';")
                .doesNotContain("unsafe", "*", "http");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/talk/missing.js", "/talk/", "/talk/index.html", "/talk/%2e%2e"})
    void nothingElseIsServed(String path) throws Exception {
        assertError(client.get(path), 404, "not_found", null);
    }
}
