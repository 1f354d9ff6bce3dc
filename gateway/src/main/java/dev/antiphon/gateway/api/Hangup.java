package dev.antiphon.gateway.api;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/**
 * Tells whether a client has hung up. The Servlet API says so only when a write fails, which for a reply that is not
 * streamed is after all the work has been done.
 */
final class Hangup extends ValveBase {
    private static final String CONNECTION = Hangup.class.getName();

    Hangup() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        request.setAttribute(CONNECTION, request.getCoyoteRequest());
        getNext().invoke(request, response);
    }

    /** For the request's own thread, once the body is read. It does not wait. */
    static boolean happened(HttpServletRequest request) {
        // Tomcat reports a failed read as one byte available, every time, though nothing is in its buffer.
        return request.getAttribute(CONNECTION) instanceof org.apache.coyote.Request connection
                && available(connection, true) == 1
                && available(connection, false) == 0
                && available(connection, true) == 1;
    }

    private static int available(org.apache.coyote.Request connection, boolean tryToRead) {
        connection.action(ActionCode.AVAILABLE, tryToRead);
        return connection.getAvailable();
    }
}
