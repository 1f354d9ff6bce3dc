package dev.antiphon.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.text.PlainText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;

/**
 * Reads {@code .properties} files as editors save them. Spring's own loader takes them for Latin-1, which garbles UTF-8
 * and lets a byte-order mark hide the first setting. Spring finds this one in {@code spring.factories}.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class PropertiesFileLoader implements PropertySourceLoader {
    private final PropertySourceLoader parser = new PropertiesPropertySourceLoader();

    @Override
    public String[] getFileExtensions() {
        return new String[] {"properties"};
    }

    @Override
    public List<PropertySource<?>> load(String name, Resource file) throws IOException {
        String text = PlainText.read(file.getContentAsByteArray())
                .orElseThrow(() -> new IOException(file.getFilename() + " " + PlainText.REFUSAL));
        return parser.load(name, new ByteArrayResource(text.getBytes(UTF_8), file.getDescription()), UTF_8);
    }

    @Override
    public List<PropertySource<?>> load(String name, Resource file, @Nullable Charset stated) throws IOException {
        return stated == null ? load(name, file) : parser.load(name, file, stated);
    }
}
