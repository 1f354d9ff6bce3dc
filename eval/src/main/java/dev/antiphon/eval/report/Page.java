package dev.antiphon.eval.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import dev.antiphon.eval.data.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;

/** The frame of a report: its head, its style, and the policy that forbids it scripts and the network. */
final class Page {
    private static final Mustache.Compiler TEMPLATES = Mustache.compiler()
            .emptyStringIsFalse(true)
            .withEscaper(text -> Escapers.HTML.escape(Text.visible(text)))
            .withLoader(name -> new StringReader(resource(name + ".mustache")));

    private Page() {}

    /** A whole page, whose body is {@code template} filled from {@code view}. Every value is written as text. */
    static String render(String title, String template, Object view, String... borrowedStyles) throws IOException {
        String style = resource("page.css") + resource("plot.css");
        for (String borrowed : borrowedStyles) {
            style += resource(borrowed + ".css");
        }
        style += resource(template + ".css");
        String body = fill(template, view);
        return fill("page", Map.of("title", title, "style", style, "styleHash", sha256(style), "body", body));
    }

    private static String fill(String template, Object view) throws IOException {
        return TEMPLATES.compile(resource(template + ".mustache")).execute(view);
    }

    private static String resource(String name) throws IOException {
        try (InputStream input = Page.class.getResourceAsStream(name)) {
            if (input == null) {
                throw new IOException("this build lacks the report's " + name);
            }
            // A browser drops carriage returns before it checks the style's hash.
            return new String(input.readAllBytes(), UTF_8).replace("\r", "");
        }
    }

    private static String sha256(String text) {
        return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Digests.of(text.getBytes(UTF_8))));
    }
}
