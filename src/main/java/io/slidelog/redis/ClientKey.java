package io.slidelog.redis;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A key of either type, so that the rest of the package need not know which.
 *
 * @param name what it is called in Redis, which is stored format
 * @param text the String key, or null if the key is {@code number}
 */
record ClientKey(String name, long number, @Nullable String text) {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9._:@/=+-]{0,64}");

    static ClientKey of(long key) {
        return new ClientKey("n:" + key, key, null);
    }

    static ClientKey of(String key) {
        return new ClientKey(
                PLAIN.matcher(Arguments.notNull("key", key)).matches() ? "s:" + key : "h:" + sha256(key), 0, key);
    }

    Decision decide(RateLimiter local, int permits) {
        if (permits == PlanLimits.PEEK) {
            return text == null ? local.peek(number) : local.peek(text);
        }
        return text == null ? local.decide(number, permits) : local.decide(text, permits);
    }

    Hold hold(RateLimiter local, int permits) {
        return text == null ? local.hold(number, permits) : local.hold(text, permits);
    }

    void reset(RateLimiter local) {
        if (text == null) {
            local.reset(number);
        } else {
            local.reset(text);
        }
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
