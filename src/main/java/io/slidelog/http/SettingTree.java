package io.slidelog.http;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Configuration in one shape, whether it came as nested YAML or as flat properties. The items of a list are children
 * named by their index. The tree remembers which children were asked for, so that it can point out the others.
 */
final class SettingTree {
    private static final Pattern SEPARATORS = Pattern.compile("[.\\[\\]]+");

    private final String name;
    private final Map<String, SettingTree> children = new LinkedHashMap<>();
    private final List<String> asked = new ArrayList<>();
    private String value = "";

    SettingTree(String name) {
        this.name = name;
    }

    /** The name as it was first written. */
    String name() {
        return name;
    }

    void add(@Nullable Object content) {
        if (content instanceof Map<?, ?> map) {
            map.forEach((key, inner) -> {
                SettingTree node = this;
                for (String step : SEPARATORS.splitAsStream(String.valueOf(key)).toList()) {
                    if (!step.isEmpty()) {
                        node = node.child(step);
                    }
                }
                node.add(inner);
            });
        } else if (content instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                child(Integer.toString(i)).add(list.get(i));
            }
        } else {
            value = Objects.toString(content, "").strip();
        }
    }

    /** Takes over each of the other's children, whole. */
    void override(SettingTree other) {
        children.putAll(other.children);
    }

    SettingTree child(String step) {
        return children.computeIfAbsent(Spelling.plain(step), plain -> new SettingTree(step));
    }

    /** Hands a setting to {@code reader}, if it is set. */
    void read(String setting, Consumer<SettingTree> reader) {
        asked.add(setting);
        SettingTree child = children.get(Spelling.plain(setting));
        if (child != null) {
            reader.accept(child);
        }
    }

    /** Throws if there is a setting that {@link #read} was never asked for. */
    void rejectUnread() {
        for (SettingTree child : children.values()) {
            if (asked.stream().map(Spelling::plain).noneMatch(Spelling.plain(child.name)::equals)) {
                throw new IllegalArgumentException(
                        "there is no setting '" + child.name + "'; use one of " + String.join(", ", asked));
            }
        }
    }

    List<SettingTree> entries(String example) {
        if (!value.isEmpty() || children.containsKey("0")) {
            throw new IllegalArgumentException(name + " must be written as in " + example);
        }
        return List.copyOf(children.values());
    }

    List<SettingTree> items(String example) {
        if (!value.isEmpty() || !children.keySet().stream().allMatch(index -> index.matches("\\d{1,9}"))) {
            throw new IllegalArgumentException(name + " must be a list, as in " + example);
        }
        return children.values().stream()
                .sorted(Comparator.comparingInt(item -> Integer.parseInt(Spelling.plain(item.name))))
                .toList();
    }

    String text() {
        if (!children.isEmpty()) {
            throw new IllegalArgumentException(name + " must be a single value");
        }
        return value;
    }

    /** The items of a list, or of one value with commas. */
    String[] texts() {
        if (children.isEmpty()) {
            return Arrays.stream(value.split(",", -1))
                    .map(String::strip)
                    .filter(text -> !text.isEmpty())
                    .toArray(String[]::new);
        }
        List<SettingTree> items = items("[a, b], with no space after a colon");
        if (items.stream().anyMatch(item -> !item.children.isEmpty())) {
            throw new IllegalArgumentException(name + " must be a list of plain values, with no space after a colon");
        }
        return items.stream().map(SettingTree::text).toArray(String[]::new);
    }

    /** As {@link #texts}, where leaving the setting out means "all", so that an empty list is a slip. */
    String[] someTexts() {
        String[] texts = texts();
        if (texts.length == 0) {
            throw new IllegalArgumentException(name + " is empty: give it a value, or remove it");
        }
        return texts;
    }

    int number() {
        if (!text().matches("-?\\d{1,9}")) {
            throw new IllegalArgumentException(name + " must be a whole number, but was '" + value + "'");
        }
        return Integer.parseInt(value);
    }

    /** Whether the value is the last of these choices. */
    boolean isLastOf(String... choices) {
        return Spelling.choice(name, text(), choices) == choices.length - 1;
    }
}
