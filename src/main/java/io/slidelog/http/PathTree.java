package io.slidelog.http;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the longest of some prefixes that a path starts with, which allocates nothing and takes no longer for
 * many prefixes than for one. Each prefix has a value, which is worked out when the tree is built.
 */
final class PathTree<T> {
    /** A character that a server may read specially. */
    private static final byte SPECIAL = 1;

    /** A character that may be special after a slash, since servers differ on empty segments and on dots. */
    private static final byte SPECIAL_AFTER_SLASH = 2;

    private static final byte SLASH = 4;

    /** By a character's low byte. To take another character for one of these only sends its path the slower way. */
    private static final byte[] KINDS = new byte[256];

    static {
        "%;?#\\".chars().forEach(c -> KINDS[c] = SPECIAL);
        KINDS['.'] = SPECIAL_AFTER_SLASH;
        KINDS['/'] = SPECIAL_AFTER_SLASH | SLASH;
    }

    private final String segment;
    private final T value;

    /** An open-addressed table that is at most a quarter full. */
    private final @Nullable PathTree<T>[] children;

    PathTree(Collection<List<String>> prefixes, Function<List<String>, T> values) {
        this(List.of(), prefixes, values);
    }

    @SuppressWarnings("unchecked")
    private PathTree(List<String> here, Collection<List<String>> prefixes, Function<List<String>, T> values) {
        int depth = here.size();
        segment = depth == 0 ? "" : here.get(depth - 1);
        value = values.apply(here);
        List<List<String>> below = new ArrayList<>(prefixes);
        below.removeIf(
                prefix -> prefix.size() <= depth || !prefix.subList(0, depth).equals(here));
        List<List<String>> steps = below.stream()
                .map(prefix -> prefix.subList(0, depth + 1))
                .distinct()
                .toList();
        children = (PathTree<T>[]) new PathTree<?>[Integer.highestOneBit(8 * steps.size() + 1)];
        for (List<String> step : steps) {
            PathTree<T> child = new PathTree<>(step, below, values);
            int slot = slotOf(child.segment, 0, child.segment.length());
            while (children[slot & (children.length - 1)] != null) {
                slot++;
            }
            children[slot & (children.length - 1)] = child;
        }
    }

    /**
     * The value of the longest prefix of the path that starts at {@code from}. Null unless that path is plain: it has no
     * special character, and no segment that is empty or starts with a dot, so every server reads it as it stands.
     */
    @Nullable
    T find(String path, int from) {
        if (!isPlain(path, from)) {
            return null;
        }
        PathTree<T> node = this;
        for (int start = from + 1; node.children.length > 1 && start < path.length(); ) {
            int slash = path.indexOf('/', start);
            int end = slash < 0 ? path.length() : slash;
            PathTree<T> child = node.child(path, start, end);
            if (child == null) {
                break;
            }
            node = child;
            start = end + 1;
        }
        return node.value;
    }

    /** It runs for every character of every request, so it has no branch on one. */
    private static boolean isPlain(String path, int from) {
        int length = path.length();
        int special = 0;
        int previous = 0;
        for (int i = from; i < length; i++) {
            int kind = KINDS[path.charAt(i) & 0xff];
            special |= kind & (previous >> 1 | SPECIAL);
            previous = kind;
        }
        return special == 0 && from < length && path.charAt(from) == '/';
    }

    private @Nullable PathTree<T> child(String path, int start, int end) {
        for (int slot = slotOf(path, start, end); ; slot++) {
            PathTree<T> child = children[slot & (children.length - 1)];
            if (child == null || (child.segment.length() == end - start && path.startsWith(child.segment, start))) {
                return child;
            }
        }
    }

    /** Only the rules fill the table, so no client can make it slow, and a glance at a segment will do. */
    private static int slotOf(String text, int start, int end) {
        return 31 * (31 * (end - start) + text.charAt(start)) + text.charAt(end - 1);
    }
}
