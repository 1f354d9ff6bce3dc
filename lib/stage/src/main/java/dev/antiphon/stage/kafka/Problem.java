package dev.antiphon.stage.kafka;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;

/**
 * Why a client cannot use Kafka. It holds no secret.
 *
 * @param summary for anybody: it names topics and permissions, but no address or file
 * @param detail Kafka's own words, for the operator; may be empty
 * @param needsOperator whether waiting alone will not mend it
 */
public record Problem(String summary, String detail, boolean needsOperator) {

    /** Of a client's failure; {@code who} is as in "the talker". */
    public static Problem of(String who, Throwable failure, ClientProperties properties) {
        List<Throwable> causes = Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .toList();
        Throwable innermost = causes.getLast();
        String detail = properties.withoutSecrets(
                innermost instanceof IOException ? innermost.toString() : "" + innermost.getMessage());
        for (Throwable cause : causes) {
            if (cause instanceof GroupAuthorizationException denial) {
                return denied(who, AclOperation.READ, "group " + denial.groupId());
            } else if (cause instanceof SslAuthenticationException) {
                return new Problem("the TLS handshake of " + who + " with Kafka fails", detail, true);
            } else if (cause instanceof AuthenticationException) {
                return new Problem("Kafka does not accept the login of " + who, detail, true);
            } else if (cause instanceof RetriableException || detail.contains("resolvable bootstrap")) {
                return unreachable(who, detail);
            }
        }
        return new Problem(who + " cannot use Kafka", detail, true);
    }

    /** The resource is as in "topic antiphon.handoff". */
    public static Problem denied(String who, AclOperation operation, String resource) {
        String name = operation.name().charAt(0) + operation.name().substring(1).toLowerCase(Locale.ROOT);
        return new Problem(who + " lacks the Kafka permission " + name + " on the " + resource, "", true);
    }

    static Problem unreachable(String who, String detail) {
        return new Problem(who + " cannot reach Kafka", detail, false);
    }

    /** So that an operator can mend them all at once. */
    static Problem all(List<Problem> problems) {
        return new Problem(
                problems.stream().map(Problem::summary).collect(Collectors.joining("; ")),
                problems.stream()
                        .map(Problem::detail)
                        .filter(detail -> !detail.isEmpty())
                        .distinct()
                        .collect(Collectors.joining("; ")),
                true);
    }

    @Override
    public String toString() {
        return detail.isEmpty() ? summary : summary + ": " + detail;
    }
}
