package dev.antiphon.stage.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;

/** The topics, and how each is made when missing. One that exists is left as its operator made it. */
public enum Topic {
    /** Each partition is a lane. */
    HANDOFF("handoff", 4, Duration.ofMinutes(5), 4),
    SPOKEN_TURNS("spoken-turns", 4, Duration.ofHours(1), 64),
    SCORED_TURNS("scored-turns", 1, Duration.ofDays(1), 32),
    /** The records of {@link #SPOKEN_TURNS} that no scorer could read. */
    DEAD_LETTERS("dead-letters", 1, Duration.ofDays(1), 64);

    /** Of a dead letter: twice what the other topics take, so that their largest record fits with its headers. */
    static final int MAX_RECORD_BYTES = 2 << 20;

    private static final int SEGMENTS = 4;

    private final String suffix;
    private final int partitions;
    private final Duration retention;
    private final long partitionBytes;

    Topic(String suffix, int partitions, Duration retention, long partitionMegabytes) {
        this.suffix = suffix;
        this.partitions = partitions;
        this.retention = retention;
        partitionBytes = partitionMegabytes << 20;
    }

    public String nameUnder(String prefix) {
        return prefix + "." + suffix;
    }

    /** Kafka deletes only whole segments, so small ones make the limits hold. */
    NewTopic definition(String prefix) {
        return new NewTopic(nameUnder(prefix), Optional.of(partitions), Optional.empty())
                .configs(Map.of(
                        TopicConfig.RETENTION_MS_CONFIG,
                        Long.toString(retention.toMillis()),
                        TopicConfig.RETENTION_BYTES_CONFIG,
                        Long.toString(partitionBytes),
                        TopicConfig.SEGMENT_MS_CONFIG,
                        Long.toString(retention.toMillis() / SEGMENTS),
                        TopicConfig.SEGMENT_BYTES_CONFIG,
                        Long.toString(partitionBytes / SEGMENTS),
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                        Integer.toString(this == DEAD_LETTERS ? MAX_RECORD_BYTES : MAX_RECORD_BYTES / 2),
                        TopicConfig.SEGMENT_INDEX_BYTES_CONFIG,
                        Integer.toString(64 << 10)));
    }
}
