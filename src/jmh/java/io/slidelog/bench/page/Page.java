package io.slidelog.bench.page;

import com.fasterxml.jackson.databind.ObjectMapper;
import freemarker.template.Configuration;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.apache.commons.io.IOUtils;

/**
 * Renders one self-contained HTML page: the shared layout and style, ECharts and the page's data are all inlined, and a
 * content security policy forbids it to load anything else.
 *
 * <p>A page called {@code name} is two resources in its owner's package. {@code name.ftlh} is the FreeMarker template
 * of the body, which escapes whatever it prints and has the macros of {@code parts.ftlh}. {@code name.js} runs after the
 * body, with the helpers of {@code page.js}.
 */
public final class Page {
    private static final String ECHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.common.min.js";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Configuration TEMPLATES = configuration();

    private Page() {}

    /**
     * Returns the page's HTML.
     *
     * @param owner a class in the package of the page's resources
     * @param name the resources' name, without an extension
     * @param title the title and the main heading, as plain text
     * @param model a map or a record, whose properties, as Jackson sees them, are the template's variables
     * @param data anything that Jackson can write, which the script gets as {@code page.data}
     */
    public static String render(Class<?> owner, String name, String title, Object model, Object data)
            throws IOException {
        String path = path(owner, name);
        return fill(
                beside("page.ftlh"),
                Map.of(
                        "title", title,
                        "style", resource(beside("page.css")),
                        "body", fill(path + ".ftlh", model),
                        // With no '<' left, no text in the data can end its script element.
                        "data", JSON.writeValueAsString(data).replace("<", "\\u003c"),
                        "echarts", resource(ECHARTS),
                        "helpers", resource(beside("page.js")),
                        "script", resource(path + ".js")));
    }

    /** Fills the template {@code name.ftlh} in the owner's package, and puts no page around it. */
    public static String fill(Class<?> owner, String name, Object model) throws IOException {
        return fill(path(owner, name) + ".ftlh", model);
    }

    private static String path(Class<?> owner, String name) {
        return "/" + owner.getPackageName().replace('.', '/') + "/" + name;
    }

    private static String beside(String name) {
        return path(Page.class, name);
    }

    private static String fill(String template, Object model) throws IOException {
        var out = new StringWriter();
        try {
            TEMPLATES.getTemplate(template).process(JSON.convertValue(model, Map.class), out);
        } catch (TemplateException e) {
            throw new IllegalStateException("cannot fill " + template, e);
        }
        return out.toString();
    }

    private static String resource(String path) throws IOException {
        return IOUtils.resourceToString(path, StandardCharsets.UTF_8);
    }

    private static Configuration configuration() {
        var configuration = new Configuration(Configuration.VERSION_2_3_34);
        configuration.setClassForTemplateLoading(Page.class, "/");
        configuration.setDefaultEncoding("UTF-8");
        configuration.setLocale(Locale.ROOT);
        configuration.setLocalizedLookup(false);
        configuration.setTimeZone(TimeZone.getTimeZone("UTC"));
        configuration.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
        configuration.addAutoImport("page", beside("parts.ftlh"));
        configuration.setLogTemplateExceptions(false);
        return configuration;
    }
}
