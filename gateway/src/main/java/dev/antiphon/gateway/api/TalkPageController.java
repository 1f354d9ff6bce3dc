package dev.antiphon.gateway.api;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.server.ResponseStatusException;

/** Serves the talk page's files as they are. They hold no secret, and the page is what asks for the API key. */
@Controller
final class TalkPageController {
    private static final Pattern PATHS = Pattern.compile("/|/talk/[a-z-]+\\.(js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    /** Nothing is loaded from or sent to another origin, and no string can become markup or script. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    /** @param path as it was sent */
    static boolean serves(String path) {
        return PATHS.matcher(path).matches();
    }

    @GetMapping({"/", "/talk/*"})
    void file(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = request.getRequestURI();
        ClassPathResource file = new ClassPathResource(
                path.equals("/") ? "/talk/index.html" : path, getClass().getClassLoader());
        if (!serves(path) || !file.exists()) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        byte[] content = file.getContentAsByteArray();
        response.setContentType(TYPES.get(StringUtils.getFilenameExtension(file.getPath())) + ";charset=UTF-8");
        response.setContentLength(content.length);
        response.setHeader("Content-Security-Policy", POLICY);
        response.setHeader("X-Content-Type-Options", "nosniff");
        // Modules of two versions must never meet after an upgrade.
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
        response.getOutputStream().write(content);
    }
}
