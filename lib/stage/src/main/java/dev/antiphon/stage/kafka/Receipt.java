package dev.antiphon.stage.kafka;

import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.TurnContext;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The span of one attempt's text reaching its talker, from the first record to the last. */
final class Receipt {
    private final TurnContext call = TurnContext.current();
    private @Nullable Span span;
    private long records;

    synchronized void add(ConsumerRecord<?, ?> record, boolean last) {
        if (span == null) {
            Span sender = call.span().following(TraceHeaders.read(record.headers()));
            span = new TurnContext(call.turnId(), sender)
                    .start("receive handoff", Span.Kind.CONSUMER)
                    .span();
            span.set("messaging.system", "kafka");
            span.set("messaging.destination.name", record.topic());
            span.set("messaging.destination.partition.id", Integer.toString(record.partition()));
        }
        span.set("messaging.batch.message_count", ++records);
        if (last) {
            span.end();
        }
    }

    synchronized void end() {
        if (span != null) {
            span.end();
        }
        span = Span.NONE;
    }
}
