/**
 * What every service's edge is made of. A stage is a Spring configuration with a gRPC service and a {@link
 * dev.antiphon.stage.Description}:
 *
 * {@snippet :
 * @Configuration(proxyBeanMethods = false)
 * @EnableConfigurationProperties(TalkerSettings.class) // a record under antiphon.talker, with @DefaultValue
 * @Import(TalkerEndpoint.class)
 * public class TalkerApplication {
 *     public static void main(String[] args) {
 *         Service.TALKER.run(TalkerApplication.class, args);
 *     }
 *
 *     @Bean // Loads and warms up: the port opens only when every bean is made.
 *     Voice voice(TalkerSettings settings, ComputePool pool, Device device) { ... }
 *
 *     @Bean
 *     Description description(Voice voice, ComputePool pool) {
 *         return new Description(voice.model(), Platform.onnxRuntime(pool), () -> Map.of("phrases", voice.phrases()));
 *     }
 * }
 *
 * class TalkerEndpoint extends TalkerGrpc.TalkerImplBase {
 *     @Override
 *     public StreamObserver<SpeakRequest> speak(StreamObserver<SpeakEvent> events) {
 *         return calls.serve(events, HEARTBEAT, call -> { // on a virtual thread of its own
 *             call.occupy(slots);
 *             call.awaitSeat(Source.REPLY, true); // speech only
 *             try (Lane.Turn turn = lane.open(call.first().getOpen().getAttempt())) {
 *                 call.send(accepted(turn.lane()));
 *                 TurnText.Piece piece = turn.text().take();
 *                 call.pacing().awaitRoom(madeMs);
 *                 call.send(pool.call(call.pacing().urgency(madeMs), call::cancelled, () -> frames(piece)));
 *             }
 *         });
 *     }
 * }
 * }
 *
 * <p>Nothing is scanned. These beans are there for the asking: {@code ComputePool}, {@code Device}, {@code
 * MeterRegistry}, {@link dev.antiphon.stage.grpc.Calls}, {@link dev.antiphon.stage.kafka.Kafka}, {@link
 * dev.antiphon.stage.kafka.Handoffs} and {@link dev.antiphon.stage.kafka.Lane}. {@link dev.antiphon.stage.Service}
 * reads the host and the ports itself, and starts a service inside another program or a test.
 */
@NullMarked
package dev.antiphon.stage;

import org.jspecify.annotations.NullMarked;
