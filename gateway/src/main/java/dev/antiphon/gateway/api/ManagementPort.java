package dev.antiphon.gateway.api;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.http.HttpStatus;

/** A second port, in plain HTTP, on which probes and Prometheus need no key. It serves nothing else. */
final class ManagementPort extends ValveBase {
    private static final String MARK = ManagementPort.class.getName();

    private final Connector connector = new Connector();

    ManagementPort(String host, int port) {
        super(true);
        connector.setPort(port);
        connector.setProperty("address", host);
        connector.setProperty("useVirtualThreads", "true");
        connector.setProperty("bindOnInit", "false");
    }

    void addTo(TomcatServletWebServerFactory tomcat) {
        tomcat.addAdditionalConnectors(connector);
        tomcat.addContextValves(this);
    }

    static boolean received(HttpServletRequest request) {
        return request.getAttribute(MARK) != null;
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (request.getConnector().equals(connector)) {
            String path = request.getRequestURI();
            if (!ApiKeyFilter.PROBES.contains(path) && !path.equals(ApiKeyFilter.METRICS)) {
                String message = "the management port has only the probes and " + ApiKeyFilter.METRICS;
                ApiErrors.write(new ApiException(HttpStatus.NOT_FOUND, "not_found", null, message), response);
                return;
            }
            request.setAttribute(MARK, true);
        }
        getNext().invoke(request, response);
    }
}
