package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Objects;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Gives OpenAI's shape, in place of a page of HTML, to what Tomcat refuses before any route sees it. */
final class TomcatErrors extends ErrorReportValve {
    static void install(Context context) {
        StandardHost host = (StandardHost) context.getParent();
        host.setErrorReportValveClass("");
        host.getPipeline().addValve(new TomcatErrors());
    }

    @Override
    protected void report(Request request, Response response, @Nullable Throwable cause) {
        HttpStatus status = HttpStatus.resolve(response.getStatus());
        if (status == null || !status.isError() || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        String reason = status.is4xxClientError() && cause != null ? cause.getMessage() : response.getMessage();
        ApiException error = new ApiException(
                status,
                status.name().toLowerCase(Locale.ROOT),
                null,
                Objects.requireNonNullElse(reason, status.getReasonPhrase()));
        try {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.setCharacterEncoding(UTF_8);
            Writer body = response.getReporter();
            if (body != null) {
                body.write(error.body().toString());
                response.finishResponse();
            }
        } catch (IOException | IllegalStateException _) {
            // The client has gone.
        }
    }
}
