package dev.antiphon.gateway.api;

import dev.antiphon.audio.FfmpegException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import org.apache.coyote.CloseNowException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

/** Gives every error OpenAI's shape, whatever the request said that it accepts. */
@ControllerAdvice
final class ApiErrors {
    private static final Logger LOG = LoggerFactory.getLogger(ApiErrors.class);

    @ExceptionHandler(Exception.class)
    void answer(Exception error, HttpServletRequest request, HttpServletResponse response) throws IOException {
        switch (error) {
            // Tomcat drops the connection when it gets this back.
            case CloseNowException abort -> throw abort;
            case IOException broken -> {
                LOG.debug("The connection broke", broken);
                if (!response.isCommitted()) {
                    write(ApiException.invalid(null, "the request could not be read to its end"), response);
                }
            }
            case ApiException known -> write(known, response);
            case FfmpegException ffmpeg -> write(of(ffmpeg, null), response);
            case ErrorResponse refused -> {
                HttpStatus status = HttpStatus.valueOf(refused.getStatusCode().value());
                refused.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
                String message = status.getReasonPhrase() + ": " + request.getMethod() + " " + request.getRequestURI();
                write(new ApiException(status, status.name().toLowerCase(Locale.ROOT), null, message), response);
            }
            default -> {
                LOG.error("{} {} failed", request.getMethod(), request.getRequestURI(), error);
                write(
                        new ApiException(
                                HttpStatus.INTERNAL_SERVER_ERROR,
                                "internal_error",
                                null,
                                "the gateway failed; its log has the cause"),
                        response);
            }
        }
    }

    /** @param param holds or names the format that needs FFmpeg */
    static ApiException of(FfmpegException failure, @Nullable String param) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure.reason()) {
            // Not a 5xx, which clients would retry in vain.
            case NOT_INSTALLED -> new ApiException(HttpStatus.BAD_REQUEST, "ffmpeg_missing", param, message);
            case BUSY -> new ApiException(HttpStatus.TOO_MANY_REQUESTS, "at_capacity", null, message);
            case FAILED -> new ApiException(HttpStatus.INTERNAL_SERVER_ERROR, "internal_error", null, message);
        };
    }

    static void write(ApiException error, HttpServletResponse response) throws IOException {
        response.setStatus(error.status.value());
        if (error.status == HttpStatus.TOO_MANY_REQUESTS || error.status == HttpStatus.SERVICE_UNAVAILABLE) {
            response.setHeader(HttpHeaders.RETRY_AFTER, Long.toString(error.retryAfterSeconds));
        }
        if (error.status == HttpStatus.UNAUTHORIZED) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        Json.write(error.body(), response);
    }
}
