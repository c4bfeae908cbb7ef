package io.slidelog.spring;

import io.slidelog.http.Rules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Hands Spring's property sources to {@link Rules#from}, so that a file means the same here as in a replay. As a
 * condition, it holds if there is a rule to apply or a mistake to report.
 */
final class EnvironmentRules implements Condition {
    /** The process's own variables hold much that is not ours, such as the SLIDELOG_PORT of a Kubernetes service. */
    static final Pattern OURS = Pattern.compile("(?i)slidelog\\.(rules|trusted-?proxies|forwarding-?header|ipv6-?prefix"
            + "|fields|body|enabled|store|when-?down|key-?prefix)\\b.*");

    /** The places where an underscore in a variable's name stands for a dash. */
    private static final Pattern DASH = Pattern.compile(
            "(?<=trusted|forwarding|ipv6|when|no|key|plan|refund|dry)_(?=proxies|header|prefix|down|no|key|by|on|run)");

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        try {
            return !"false".equalsIgnoreCase(context.getEnvironment().getProperty("slidelog.enabled"))
                    && !read(context.getEnvironment()).list().isEmpty();
        } catch (IllegalArgumentException reportedWhenTheBeanIsMade) {
            return true;
        }
    }

    static Rules read(Environment environment) {
        List<Map<String, String>> layers = new ArrayList<>();
        for (PropertySource<?> source : ((ConfigurableEnvironment) environment).getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                // Spring lists the strongest source first.
                layers.add(0, layer(listed, environment));
            }
        }
        return Rules.from(layers);
    }

    private static Map<String, String> layer(EnumerablePropertySource<?> source, Environment environment) {
        boolean variables = source instanceof SystemEnvironmentPropertySource;
        boolean shared =
                variables || source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
        Map<String, String> layer = new LinkedHashMap<>();
        for (String written : source.getPropertyNames()) {
            String name = variables
                    ? DASH.matcher(written.toLowerCase(Locale.ROOT))
                            .replaceAll("-")
                            .replace('_', '.')
                    : written;
            if (shared ? OURS.matcher(name).matches() : name.startsWith("slidelog.")) {
                layer.put(
                        name,
                        environment.resolveRequiredPlaceholders(Objects.toString(source.getProperty(written), "")));
            }
        }
        return layer;
    }
}
