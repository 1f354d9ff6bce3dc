package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.gateway.keys.ApiKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.mock.web.MockHttpServletRequest;

/** The settings of who may come in. No port is opened. */
class DoorTest {
    @TempDir
    Path folder;

    /** Each is {@code NAME=VALUE}: a variable in capitals, or else a setting under {@code antiphon.gateway}. */
    private static Door door(String... settings) {
        var environment = new MockEnvironment();
        Map<String, Object> variables = new HashMap<>();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (setting.startsWith("ANTIPHON_")) {
                variables.put(parts[0], parts[1]);
            } else {
                environment.setProperty("antiphon.gateway." + parts[0], parts[1]);
            }
        }
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        return new Door(Binder.get(environment));
    }

    private static ApiKey key(Door door, String secret) {
        return door.keys.find(secret).orElseThrow();
    }

    @Test
    void keysComeFromSettingsVariablesAndAFolderTogether() throws IOException {
        Files.writeString(folder.resolve("Shop"), "four\n");
        Files.writeString(Files.createDirectory(folder.resolve("..data")).resolve("hidden"), "five");
        Door door = door(
                "api-key=one",
                "keys.team-a.key=outranked",
                "keys.team-a.requests-per-minute=100",
                "keys.ops.key=three",
                "keys.ops.admin=true",
                "keys.ops.requests-per-minute=none",
                "ANTIPHON_GATEWAY_KEYS_TEAM_A_KEY=two",
                "ANTIPHON_GATEWAY_KEYS_TEAM_A_REQUESTS_PER_MINUTE=1",
                "ANTIPHON_GATEWAY_LIMITS_REQUESTS_PER_MINUTE=2",
                "ANTIPHON_GATEWAY_KEY_FILE=" + folder);

        Map.of("one", "default true 2", "two", "team-a false 1", "three", "ops true 9", "four", "shop false 2")
                .forEach((secret, expected) -> {
                    ApiKey key = key(door, secret);
                    int taken = 0;
                    while (taken < 9 && key.newPass().takeRequest().isEmpty()) {
                        taken++;
                    }
                    assertThat(key.name() + " " + key.isAdmin() + " " + taken).isEqualTo(expected);
                });
        for (String wrong : new String[] {"outranked", "five", "on", "one1", "ONE", ""}) {
            assertThat(door.keys.find(wrong)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a=k1-is-long-enough\nAKeyInBase64ThatIsLong==",
                "\uFEFF# ours\r\n\r\na = k1-is-long-enough  # since May\r\nAKeyInBase64ThatIsLong==\r\n",
                "a: \"k1-is-long-enough\"\ndefault='AKeyInBase64ThatIsLong=='\n",
                "A\tk1-is-long-enough\n  AKeyInBase64ThatIsLong==  \n\n"
            })
    void aKeyFileIsReadAsPeopleWriteIt(String text) throws IOException {
        Door door = door("key-file=" + Files.writeString(folder.resolve("keys"), text));

        assertThat(key(door, "k1-is-long-enough").name()).isEqualTo("a");
        assertThat(key(door, "AKeyInBase64ThatIsLong==").name()).isEqualTo("default");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a=MARKER and more     | line 1 of
            a=MARKER1;a=MARKER2   | line 2 of
            MARKER-0123456789;MARKER-9876543210 | write each of several keys as NAME=KEY
            a=MARKER;customer-support-team-2=   | has a name without a key
            a=MARKER;--------------------       | line 2 of
            ---;a: MARKER         | line 1 of
            [keys];a=MARKER       | line 1 of
            Our keys;a=MARKER     | line 1 of
            a,MARKER-0123456789   | must be NAME=KEY
            export a=MARKER-0123456789 | must be NAME=KEY
            a=MARKER;b=           | has a name without a key
            a=MARKER;b=MARKER     | 'a' and 'b' are the same
            a=MARKERé             | only printable ASCII
            ;# MARKER             | holds no key
            """, quoteCharacter = '"')
    void aWrongKeyFileIsNeverQuoted(String lines, String words) throws IOException {
        Path file = Files.writeString(folder.resolve("keys"), lines.replace(';', '\n'));
        assertThatThrownBy(() -> door("key-file=" + file))
                .hasMessageContaining(words)
                .hasMessageNotContaining("MARKER");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            keys=MARKER                        | takes no value itself
            keys.a=MARKER                      | keys.a must end in key, admin
            keys.a.requests-a-minute=5         | must end in key, admin
            keys.a.open-sockets=MARKER         | whole number from 1 up
            keys.a.open-sockets=0              | whole number from 1 up
            keys.a.admin=MARKER                | true or false
            keys.a.admin=true                  | has settings, but no key
            keys.a.key=                        | is empty
            limits.turns=3                 | is not requests-per-minute
            limits.open-sockets=3          | no key to limit
            api-key[0]=MARKER                  | takes one value
            api-key=${MARKER}                  | a variable that is not set
            key-file=MARKER                    | does not exist
            allowed-hosts=a b                  | takes NAME, *.DOMAIN or *
            host=0.0.0.0                       | --no-auth
            host=::                            | --api-key
            """)
    void aWrongSettingIsNamedAndItsValueIsNot(String setting, String words) {
        assertThatThrownBy(() -> door(setting)).hasMessageContaining(words).hasMessageNotContaining("MARKER");
    }

    @Test
    void beyondLoopbackAKeyOrNoAuthWillDoAndAKeyOutranksNoAuth() {
        assertThat(door("host=localhost", "api-key=").keys.isLocked()).isFalse();
        assertThat(door("host=0.0.0.0", "no-auth=true").keys.isLocked()).isFalse();
        assertThat(door("host=0.0.0.0", "keys.a.key=k", "no-auth=true").keys.isLocked())
                .isTrue();
    }

    @Test
    void aSecretHoldsOnAnyGatewayWithItsKeyUntilItExpires() throws IOException {
        Instant expiry = Instant.ofEpochSecond(1_000);
        String secret = ClientSecrets.issue(
                key(door("keys.a.key=sesame"), "sesame"), Json.object().put("model", "m"), expiry);

        assertThat(ClientSecrets.signer(secret, door("api-key=other", "keys.a.key=sesame").keys))
                .map(ApiKey::name)
                .hasValue("a");
        assertThat(ClientSecrets.signer(secret, door("keys.a.key=changed").keys))
                .isEmpty();
        assertThat(ClientSecrets.session(secret, expiry.minusSeconds(1)).string("model"))
                .hasValue("m");
        assertThatThrownBy(() -> ClientSecrets.session(secret, expiry)).hasMessageContaining("expired");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            localhost, true
            10.1.2.3, true
            [fd00::1], true
            gateway, true
            gateway.antiphon.svc.cluster.local, true
            host.docker.internal, true
            VOICE.example, true
            a.b.corp.example, true
            page.example, true
            name.example, false
            example., false
            localhost.example, false
            127.0.0.1.example, false
            notcorp.example, false
            """)
    void onlyNamesThatNoStrangerCanRegisterPassUnlisted(String host, boolean passes) {
        Sites sites = door(
                        "allowed-hosts=voice.example:443, *.corp.example",
                        "realtime.allowed-origins=https://page.example/")
                .sites;
        var request = new MockHttpServletRequest();
        request.addHeader("Host", host + ":8080");

        if (passes) {
            sites.checkHost(request);
        } else {
            assertThatThrownBy(() -> sites.checkHost(request)).hasMessageContaining("allowed-hosts");
        }
    }
}
