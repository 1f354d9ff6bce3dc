package dev.antiphon.testing.kafka;

import dev.antiphon.testing.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A broker as a platform team runs one: SASL over TLS, and nothing allowed until it is granted. */
public final class SecuredKafka implements AutoCloseable {
    /** Every password starts so, for tests that look for one in what was printed. */
    public static final String SECRET = "hush-hush";

    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String OPERATOR = "operator";

    private final Path certificate;
    private final TestKafka broker;

    /** Makes its own key and certificate in the folder. */
    public SecuredKafka(Path folder, List<String> users) throws Exception {
        Authority.Issued issued = new Authority(folder, "kafka-authority").issue("broker", "IP:127.0.0.1");
        String chain = Files.readString(issued.certificate());
        String key = Files.readString(issued.privateKey());
        certificate = issued.authority();
        String logins = Stream.concat(Stream.of(OPERATOR), users.stream())
                .map(user -> "user_%s=\"%s-%1$s\"".formatted(user, SECRET))
                .collect(Collectors.joining(" "));
        String settings = """
                listener.security.protocol.map=CLIENT:SASL_SSL,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.client.plain.sasl.jaas.config=%s;
                ssl.keystore.type=PEM
                ssl.keystore.certificate.chain=%s
                ssl.keystore.key=%s
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS;User:%s
                """.formatted(LOGIN + logins, chain.replace("\n", "\\n"), key.replace("\n", "\\n"), OPERATOR);
        broker = new TestKafka(settings, login(OPERATOR));
    }

    public TestKafka broker() {
        return broker;
    }

    /** A user's client properties. */
    public Map<String, String> login(String user) {
        return Map.of(
                "security.protocol", "SASL_SSL",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", LOGIN + "username=\"%s\" password=\"%s-%1$s\";".formatted(user, SECRET),
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", certificate.toString());
    }

    /** Each permission is four words, as in {@code talker Read topic antiphon.handoff}. */
    public void grant(List<String> permissions) throws InterruptedException, ExecutionException {
        try (Admin admin = broker.admin()) {
            admin.createAcls(permissions.stream().map(SecuredKafka::acl).toList())
                    .all()
                    .get();
        }
    }

    public void revoke(String permission) throws InterruptedException, ExecutionException {
        try (Admin admin = broker.admin()) {
            admin.deleteAcls(List.of(acl(permission).toFilter())).all().get();
        }
    }

    private static AclBinding acl(String permission) {
        String[] words = permission.split(" ", 4);
        return new AclBinding(
                new ResourcePattern(ResourceType.fromString(words[2]), words[3], PatternType.LITERAL),
                new AccessControlEntry(
                        "User:" + words[0], "*", AclOperation.fromString(words[1]), AclPermissionType.ALLOW));
    }

    @Override
    public void close() throws IOException {
        broker.close();
    }
}
