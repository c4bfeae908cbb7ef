package io.slidelog.http;

import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a rule's {@code key}, which finds the name of a request's client.
 *
 * <p>That name is the limiter's key, and so reaches Redis, and it is also what logs and operators see. It starts with
 * its kind, so that kinds never share a quota. A header's value may be a secret, so only its digest is kept. These names
 * are stored format.
 *
 * @param text as the user wrote it
 */
record KeySource(String text) {
    static final KeySource ADDRESS = new KeySource("address");
    static final KeySource USER = new KeySource("user");
    static final KeySource GLOBAL = new KeySource("global");

    private static final String HEADER = "header:";
    private static final int DIGEST_BYTES = 16;

    /** Marks a digest, which many an API key would otherwise pass for. */
    private static final String DIGEST = "sha256=";

    static KeySource parse(String text) {
        if (!Pattern.matches("address|user|global|header:[\\w!#$%&'*+.^`|~-]+", text)) {
            throw new IllegalArgumentException("key must be address, user, global or header:NAME, with no space after"
                    + " the colon, but was '" + text + "'");
        }
        return new KeySource(text);
    }

    /** The client's name, or null if the request has no such key. */
    @Nullable
    String clientOf(RuleRequest request, ClientAddresses addresses) {
        if (equals(GLOBAL)) {
            return text;
        }
        if (equals(ADDRESS)) {
            InetAddress address = addresses.clientOf(request);
            return address == null ? null : prefix() + addresses.nameOf(address);
        }
        if (equals(USER)) {
            String user = request.user();
            return user == null || user.isBlank() ? null : prefix() + user;
        }
        List<String> lines = request.headers(text.substring(HEADER.length()));
        return lines.isEmpty() || lines.get(0).isBlank() ? null : prefix() + digest(lines.get(0));
    }

    /**
     * The client that an operator means by its name, in which a whole address or header value may stand for what is kept
     * of it. Null if the name is not of this kind.
     */
    @Nullable
    String clientCalled(String name, ClientAddresses addresses) {
        if (equals(GLOBAL)) {
            return name.equals(text) ? text : null;
        }
        if (!name.regionMatches(true, 0, prefix(), 0, prefix().length())) {
            return null;
        }
        String value = name.substring(prefix().length());
        if (equals(ADDRESS)) {
            InetAddress address = IpLiterals.ofPeer(value.replaceFirst("::/\\d+$", "::"));
            return address == null ? null : prefix() + addresses.nameOf(address);
        }
        if (equals(USER)) {
            return prefix() + value;
        }
        return prefix() + (value.matches(DIGEST + "[0-9a-f]{32}") ? value : digest(value));
    }

    private String prefix() {
        return text.toLowerCase(Locale.ROOT) + ":";
    }

    private static String digest(String value) {
        try {
            byte[] sum =
                    MessageDigest.getInstance("SHA-256").digest(value.strip().getBytes(StandardCharsets.UTF_8));
            return DIGEST + HexFormat.of().formatHex(sum, 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }
}
