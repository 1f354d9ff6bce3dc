package dev.antiphon.eval.report;

import com.samskivert.mustache.Mustache;
import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes {@code report.html}. */
public final class HtmlReport {
    private static final String PAGE = """
            <!doctype html><meta charset="utf-8"><title>{{suite}}</title><h1>{{suite}}</h1>
            <dl>{{#totals}}<dt>{{key}}<dd>{{value}}{{/totals}}</dl>
            <ol>{{#worst}}<li>{{.}}{{/worst}}</ol>
            """;

    private HtmlReport() {}

    /** Shows each of {@code worst} in full, in the order given. */
    public static void write(Path file, Result result, List<Exhibit> worst) throws IOException {
        List<String> ids = worst.stream().map(e -> e.sample().id()).toList();
        Map<String, Object> view =
                Map.of("suite", result.suite(), "totals", result.totals().entrySet(), "worst", ids);
        JsonFiles.writeText(file, Mustache.compiler().compile(PAGE).execute(view));
    }
}
