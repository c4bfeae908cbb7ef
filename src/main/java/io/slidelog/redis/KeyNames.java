package io.slidelog.redis;

import io.slidelog.internal.Arguments;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Names a client's Redis keys, one per window: {@code prefix:v1:name:kind:window:{client}}. This is stored format.
 *
 * <p>The braces are a hash tag, which puts all of a client's windows in one cluster slot. What stands between them is
 * never empty and never holds a brace, whatever the client is called.
 */
final class KeyNames {
    private static final String FORMAT = "v1";
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9._:@/=+-]{0,64}");

    private final String[] stems;

    KeyNames(String prefix, @Nullable String name, Quota quota) {
        String start = String.join(":", prefix, FORMAT, name == null ? nameOf(quota) : name, quota.kind);
        stems = quota.windows.stream()
                .map(window -> start + ":" + lengthOf(window) + ":{")
                .toArray(String[]::new);
    }

    String[] of(long key) {
        return tagged("n:" + key);
    }

    String[] of(String key) {
        return tagged(PLAIN.matcher(Arguments.notNull("key", key)).matches() ? "s:" + key : "h:" + sha256(key));
    }

    private String[] tagged(String client) {
        String[] keys = new String[stems.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = stems[i] + client + "}";
        }
        return keys;
    }

    /** Holds a slash, which no name that a user gives can. */
    private static String nameOf(Quota quota) {
        return quota.windows.stream()
                .map(w -> w.limit() + (w.capacity() == w.limit().permits() ? "" : ",burst=" + w.capacity()))
                .collect(Collectors.joining(","));
    }

    private static String lengthOf(Window window) {
        String limit = window.limit().toString();
        return limit.substring(limit.indexOf('/') + 1);
    }

    /** Hashes the chars themselves: a charset would turn every unpaired surrogate into the same bytes. */
    private static String sha256(String key) {
        ByteBuffer chars = ByteBuffer.allocate(key.length() * Character.BYTES);
        chars.asCharBuffer().put(key);
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(chars.array()));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }
}
