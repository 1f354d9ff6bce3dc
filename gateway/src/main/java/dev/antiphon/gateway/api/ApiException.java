package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Failure;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.node.ObjectNode;

/** An error for the client, in OpenAI's shape. */
final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    final HttpStatus status;
    final long retryAfterSeconds;
    private final String code;
    private final @Nullable String param;

    ApiException(HttpStatus status, String code, @Nullable String param, String message) {
        this(status, code, param, message, 1);
    }

    private ApiException(
            HttpStatus status, String code, @Nullable String param, String message, long retryAfterSeconds) {
        super(message, null, false, false);
        this.retryAfterSeconds = retryAfterSeconds;
        this.status = status;
        this.code = code;
        this.param = param;
    }

    static ApiException invalid(@Nullable String param, String message) {
        return new ApiException(HttpStatus.BAD_REQUEST, "invalid_value", param, message);
    }

    static ApiException missing(String param) {
        return new ApiException(
                HttpStatus.BAD_REQUEST, "missing_required_parameter", param, "'" + param + "' is required");
    }

    static ApiException unsupported(String param, String message) {
        return new ApiException(HttpStatus.BAD_REQUEST, "unsupported_parameter", param, message);
    }

    static ApiException tooLarge(@Nullable String param, String message) {
        return new ApiException(HttpStatus.CONTENT_TOO_LARGE, "request_too_large", param, message);
    }

    /** The client's key is at its limit, whatever room the server has. */
    static ApiException overLimit(String message, long retryAfterSeconds) {
        return new ApiException(HttpStatus.TOO_MANY_REQUESTS, "rate_limit_exceeded", null, message, retryAfterSeconds);
    }

    /** @param blamed the parameter to name if the request was at fault */
    static ApiException of(Failure failure, String blamed) {
        String message = failure.message();
        return switch (failure.reason()) {
            case REJECTED -> invalid(blamed, message);
            case CONTEXT_EXCEEDED ->
                new ApiException(HttpStatus.BAD_REQUEST, "context_length_exceeded", blamed, message);
            case NO_SPEECH -> new ApiException(HttpStatus.BAD_REQUEST, "no_speech", blamed, message);
            case UNKNOWN_VOICE -> new ApiException(HttpStatus.BAD_REQUEST, "unknown_voice", blamed, message);
            case AT_CAPACITY -> new ApiException(HttpStatus.TOO_MANY_REQUESTS, "at_capacity", null, message);
            case KEY_LIMIT -> overLimit(message, 1);
            case KAFKA_UNAVAILABLE ->
                new ApiException(HttpStatus.SERVICE_UNAVAILABLE, "kafka_unavailable", null, message);
            case STAGE_UNAVAILABLE ->
                new ApiException(HttpStatus.SERVICE_UNAVAILABLE, "stage_unavailable", null, message);
            case UPSTREAM_FAILED -> new ApiException(HttpStatus.BAD_GATEWAY, "upstream_failed", null, message);
            case UPSTREAM_TIMEOUT -> new ApiException(HttpStatus.GATEWAY_TIMEOUT, "upstream_timeout", null, message);
            case STAGE_FAILED -> new ApiException(HttpStatus.INTERNAL_SERVER_ERROR, "stage_failed", null, message);
        };
    }

    ObjectNode body() {
        String type = status == HttpStatus.TOO_MANY_REQUESTS
                ? "rate_limit_error"
                : status.is4xxClientError() ? "invalid_request_error" : "server_error";
        ObjectNode body = Json.object();
        body.putObject("error")
                .put("message", getMessage())
                .put("type", type)
                .put("param", param)
                .put("code", code);
        return body;
    }
}
