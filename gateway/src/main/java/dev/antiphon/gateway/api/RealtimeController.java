package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Ids;
import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Origin;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.DeploymentException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ObjectNode;

/** The way into a live conversation. Whatever can be refused is refused here, with an HTTP status. */
@Controller
final class RealtimeController {
    static final String PATH = "/v1/realtime";

    private static final long SECRET_SECONDS = 600;

    private final RealtimeSettings settings;
    private final SocketGate gate;
    private final RealtimeSockets sockets;
    private final GrpcStages stages;

    RealtimeController(RealtimeSettings settings, SocketGate gate, RealtimeSockets sockets, GrpcStages stages) {
        this.settings = settings;
        this.gate = gate;
        this.sockets = sockets;
        this.stages = stages;
    }

    @GetMapping(PATH)
    void connect(HttpServletRequest request, HttpServletResponse response) throws IOException, DeploymentException {
        Optional<Fields> granted = gate.checkKeyOrSecret(request, response);
        SessionDocument session =
                fresh("transcription".equals(request.getParameter("intent")), request.getParameter("model"));
        SessionDocument opening = granted.map(session::updated).orElse(session);
        Origin origin = Scoring.origin(request, Ids.next("conv"));
        RealtimeSocket socket = SocketGate.counted(request, onClosed -> sockets.admit(opening, origin, onClosed));
        SocketGate.upgrade(request, response, SocketGate.endpoint(socket, PATH, "realtime"), socket::abandon);
    }

    @PostMapping(PATH + "/client_secrets")
    void issueSecret(HttpServletRequest request, HttpServletResponse response) throws IOException {
        boolean bodiless =
                request.getContentLengthLong() <= 0 && request.getHeader(HttpHeaders.TRANSFER_ENCODING) == null;
        Fields fields = bodiless ? Json.read("{}") : Json.read(request);
        Fields lifetime = fields.objectOrEmpty("expires_after");
        lifetime.choice("anchor", List.of("created_at"));
        Instant expiry =
                Instant.now().plusSeconds(lifetime.integer("seconds", 10, 7200).orElse(SECRET_SECONDS));
        Fields given = fields.objectOrEmpty("session");
        fields.refuseOthers();
        ObjectNode body = Json.object()
                .put("value", ClientSecrets.issue(Passes.of(request).key(), given.tree(), expiry))
                .put("expires_at", expiry.getEpochSecond());
        Json.write(body.set("session", fresh(false, null).updated(given).echo()), response);
    }

    private SessionDocument fresh(boolean transcription, @Nullable String model) {
        return SessionDocument.fresh(
                transcription,
                Optional.ofNullable(model).or(stages::thinkerModel).orElse("antiphon"),
                Instant.now().plus(settings.maxLength()),
                stages::voices);
    }
}
