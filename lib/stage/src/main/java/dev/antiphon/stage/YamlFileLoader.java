package dev.antiphon.stage;

import java.io.IOException;
import java.util.List;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Says where a YAML file is wrong. The parser would quote the line, which may hold a key. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class YamlFileLoader extends YamlPropertySourceLoader {
    @Override
    @SuppressWarnings("UnusedException")
    public List<PropertySource<?>> load(String name, Resource file) throws IOException {
        try {
            return super.load(name, file);
        } catch (MarkedYAMLException e) {
            Mark start = e.getContextMark();
            Mark mark = e.getProblemMark() == null ? start : e.getProblemMark();
            String problem = String.valueOf(e.getProblem());
            throw new IOException(file.getFilename() + " is not valid YAML"
                    + (mark == null ? "" : " at line " + (mark.getLine() + 1) + ", column " + (mark.getColumn() + 1))
                    + ": "
                    // A value that begins with * or ! is taken for one of these, and named.
                    + (problem.matches("(?si).*\\b(alias|tag)\\b.*") ? "put the value in quotes" : problem));
        }
    }
}
