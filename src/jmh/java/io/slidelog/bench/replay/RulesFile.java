package io.slidelog.bench.replay;

import io.slidelog.http.HttpRule;
import io.slidelog.http.Rules;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * A service's configuration, read as Spring Boot would read it: documents for other profiles are left out, and
 * placeholders are filled. What the settings mean is left to {@link Rules}, as it is in the service.
 */
public final class RulesFile {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_SETTINGS = 100_000;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^${}:]++)(?::([^{}]*+))?}");

    /** Each document in force, as flat properties such as {@code slidelog.rules[0].name}. */
    private final List<Map<String, String>> layers = new ArrayList<>();

    private final List<String> names = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private Rules rules = Rules.of();

    private RulesFile() {}

    /**
     * Reads YAML or properties files, of which a later one overrides an earlier.
     *
     * @param profiles the active ones; with none, those that the files make active
     * @throws IllegalArgumentException if a file is malformed, a setting is wrong, or there is no rule
     */
    public static RulesFile read(List<Path> files, List<String> profiles) throws IOException {
        RulesFile read = new RulesFile();
        for (Path file : files) {
            read.names.add(String.valueOf(file.getFileName()));
            for (Map<String, String> document : documents(file)) {
                read.add(document, profiles);
            }
        }
        read.layers.forEach(layer ->
                layer.replaceAll((key, value) -> plain(key).startsWith("slidelog") ? read.filled(value) : value));
        read.rules = Rules.from(read.layers);
        if (read.rules.list().isEmpty()) {
            throw new IllegalArgumentException(
                    (read.name() + " has no slidelog.rules. " + String.join(" ", read.notes)).strip());
        }
        if (read.setting("slidelog.enabled").equalsIgnoreCase("false")) {
            read.notes.add(
                    "slidelog.enabled is false, so the service would refuse nobody. The rules were tried anyway.");
        }
        return read;
    }

    private static List<Map<String, String>> documents(Path file) throws IOException {
        List<Map<String, String>> documents = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            Properties properties = new Properties();
            boolean yaml = !file.toString().endsWith(".properties");
            if (!yaml) {
                properties.load(in);
            }
            var options = new LoaderOptions();
            options.setAllowDuplicateKeys(false);
            for (Object document :
                    yaml ? new Yaml(new SafeConstructor(options)).loadAll(in) : List.<Object>of(properties)) {
                Map<String, String> flat = new LinkedHashMap<>();
                flatten("", document, flat, 0);
                documents.add(flat);
            }
        } catch (YAMLException e) {
            throw new IllegalArgumentException(file + " cannot be read as YAML: " + e.getMessage(), e);
        }
        return documents;
    }

    private static void flatten(String key, @Nullable Object value, Map<String, String> into, int depth) {
        if (depth > MAX_DEPTH || into.size() > MAX_SETTINGS) {
            throw new YAMLException("its aliases expand without end");
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((name, inner) -> flatten(key + (key.isEmpty() ? "" : ".") + name, inner, into, depth + 1));
        } else if (value instanceof List<?> list && !list.isEmpty()) {
            for (int i = 0; i < list.size(); i++) {
                flatten(key + "[" + i + "]", list.get(i), into, depth + 1);
            }
        } else {
            into.put(key, value instanceof List ? "" : Objects.toString(value, ""));
        }
    }

    private void add(Map<String, String> document, List<String> profiles) {
        String wanted = setting(List.of(document), "spring.config.activate.on-profile");
        boolean matters =
                document.keySet().stream().anyMatch(key -> plain(key).matches("(slidelog|server|springwebflux).*"));
        if (wanted.isEmpty() || (matters && isActive(wanted, profiles))) {
            layers.add(document);
        } else if (matters) {
            notes.add("The settings for profile '" + wanted + "' were left out: choose with --profile.");
        }
    }

    /** Whether a list of profile expressions, such as {@code prod & !eu, test}, holds. */
    private boolean isActive(String expressions, List<String> profiles) {
        if (expressions.contains("(")) {
            throw new IllegalArgumentException("replay cannot judge the brackets in on-profile: " + expressions);
        }
        String own = profiles.isEmpty() ? filled(setting("spring.profiles.active")) : String.join(",", profiles);
        List<String> active = List.of((own.isBlank() ? "default" : own).strip().split("\\s*,\\s*"));
        return Arrays.stream(expressions.replace(" ", "").split("[,|]"))
                .anyMatch(terms -> Arrays.stream(terms.split("&"))
                        .allMatch(term -> term.startsWith("!") != active.contains(term.replace("!", ""))));
    }

    /** Fills each placeholder from the environment, another setting or its default, the innermost first. */
    private String filled(String value) {
        String text = value;
        for (int round = 0; round < MAX_DEPTH; round++) {
            Matcher found = PLACEHOLDER.matcher(text);
            if (!found.find()) {
                return text;
            }
            String name = found.group(1);
            String filling = System.getenv(
                    name.toUpperCase(Locale.ROOT).replace('.', '_').replace("-", ""));
            filling = filling != null ? filling : setting(name).isEmpty() ? found.group(2) : setting(name);
            if (filling == null) {
                throw new IllegalArgumentException(
                        name() + " needs " + found.group() + ": set it in the environment, or give it a default");
            }
            text = text.substring(0, found.start()) + filling + text.substring(found.end());
        }
        throw new IllegalArgumentException(name() + " has placeholders that never end: " + value);
    }

    private static String plain(String key) {
        return key.replaceAll("[^\\p{Alnum}]", "").toLowerCase(Locale.ROOT);
    }

    /** A setting's value, with commas between the items of a list; or empty. */
    String setting(String key) {
        return setting(layers, key);
    }

    private static String setting(List<Map<String, String>> layers, String key) {
        List<String> values = List.of();
        for (Map<String, String> layer : layers) {
            List<String> own = layer.entrySet().stream()
                    .filter(entry ->
                            plain(entry.getKey().replaceFirst("\\[\\d++]$", "")).equals(plain(key)))
                    .map(Map.Entry::getValue)
                    .toList();
            values = own.isEmpty() ? values : own;
        }
        return String.join(",", values);
    }

    /** The layer that the rules come from: the last that has any. */
    private int rulesLayer() {
        int last = layers.size() - 1;
        while (layers.get(last).keySet().stream().noneMatch(key -> plain(key).startsWith("slidelogrules"))) {
            last--;
        }
        return last;
    }

    private String key(HttpRule rule, String setting) {
        return "slidelog.rules[" + rules.list().indexOf(rule) + "]." + setting;
    }

    /** Whether one of {@link #rules} has a setting such as {@code paths}. */
    boolean sets(HttpRule rule, String setting) {
        return !setting(List.of(layers.get(rulesLayer())), key(rule, setting)).isEmpty();
    }

    Rules rules() {
        return rules;
    }

    /** The rules, where those that are named let a request without a key pass. */
    Rules rulesSparing(Predicate<HttpRule> keyless) {
        List<Map<String, String>> changed = new ArrayList<>(layers);
        Map<String, String> layer = new LinkedHashMap<>(layers.get(rulesLayer()));
        for (HttpRule rule : rules.list().stream().filter(keyless).toList()) {
            layer.keySet().removeIf(key -> plain(key).equals(plain(key(rule, "when-no-key"))));
            layer.put(key(rule, "when-no-key"), "allow");
        }
        changed.set(rulesLayer(), layer);
        return Rules.from(changed);
    }

    String contextPath() {
        return filled(setting("server.servlet.context-path") + setting("spring.webflux.base-path"));
    }

    String name() {
        return String.join(", ", names);
    }

    List<String> notes() {
        return Collections.unmodifiableList(notes);
    }
}
