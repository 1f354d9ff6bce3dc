package dev.antiphon.stage.kafka;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks Kafka once whether a service's topics exist and are open to it, and creates them if it may. */
record TopicCheck(String who, KafkaSettings settings, List<Need> needs, Waiter waiter) {
    interface Waiter {
        <T> T await(Future<T> answer) throws InterruptedException, ExecutionException;
    }

    /** With no problem and fewer ids than needs, topics have just been created and are not visible yet. */
    record Finding(Map<Topic, Uuid> ids, List<Problem> problems) {}

    /** @throws ExecutionException for a failure that is not about one topic */
    Finding run(Admin admin) throws InterruptedException, ExecutionException {
        var answers = admin.describeTopics(
                        needs.stream().map(need -> name(need.topic())).toList(),
                        new DescribeTopicsOptions().includeAuthorizedOperations(true))
                .topicNameValues();
        Finding finding = new Finding(new EnumMap<>(Topic.class), new ArrayList<>());
        List<Topic> missing = new ArrayList<>();
        for (Need need : needs) {
            try {
                TopicDescription topic = waiter.await(Objects.requireNonNull(answers.get(name(need.topic()))));
                finding.ids.put(need.topic(), topic.topicId());
                // Some brokers do not say what is allowed.
                Set<AclOperation> allowed = topic.authorizedOperations();
                if (allowed != null && !allowed.isEmpty() && !allowed.contains(need.operation())) {
                    finding.problems.add(denied(need.operation(), need.topic()));
                }
            } catch (ExecutionException e) {
                switch (e.getCause()) {
                    // Read and Write each bring Describe with them, so that is what to ask for.
                    case TopicAuthorizationException _ -> finding.problems.add(denied(need.operation(), need.topic()));
                    case UnknownTopicOrPartitionException _ -> missing.add(need.topic());
                    case null, default -> throw e;
                }
            }
        }
        if (!settings.createTopics()) {
            missing.forEach(topic -> finding.problems.add(new Problem(
                    who + " needs the Kafka topic " + name(topic) + ", which does not exist",
                    "antiphon.kafka.create-topics is false",
                    true)));
        } else if (!missing.isEmpty()) {
            create(admin, missing, finding.problems);
        }
        return finding;
    }

    /** It asks for the other services' topics too, so that a job can read scores before any scorer has started. */
    private void create(Admin admin, List<Topic> missing, List<Problem> problems)
            throws InterruptedException, ExecutionException {
        var answers = admin.createTopics(Arrays.stream(Topic.values())
                        .map(topic -> topic.definition(settings.prefix()))
                        .toList())
                .values();
        for (Topic topic : missing) {
            try {
                waiter.await(Objects.requireNonNull(answers.get(name(topic))));
            } catch (ExecutionException e) {
                switch (e.getCause()) {
                    case TopicExistsException _ -> {}
                    case TopicAuthorizationException _ -> problems.add(denied(AclOperation.CREATE, topic));
                    case RetriableException _ -> throw e;
                    case null -> throw e;
                    // Such as a policy, or a name that differs from another only in '.' and '_'.
                    case Throwable refusal ->
                        problems.add(new Problem(
                                "Kafka refuses to create the topic " + name(topic) + " for " + who,
                                String.valueOf(refusal.getMessage()),
                                true));
                }
            }
        }
    }

    private Problem denied(AclOperation operation, Topic topic) {
        return Problem.denied(who, operation, "topic " + name(topic));
    }

    private String name(Topic topic) {
        return topic.nameUnder(settings.prefix());
    }
}
