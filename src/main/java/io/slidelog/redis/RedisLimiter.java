package io.slidelog.redis;

import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A limiter whose quota is shared by every process that uses the same Redis and the same settings.
 *
 * <pre>{@code
 * RateLimiter limiter = RedisLimiter.builder()
 *         .uri("redis://localhost:6379")
 *         .limit(100, Duration.ofMinutes(1))
 *         .build();
 * }</pre>
 *
 * <p>A decision is one script call on the server's clock, to the microsecond, and is never sent again once it may have
 * run. No call throws because Redis is down: {@link Builder#whenDown(WhenDown)} answers instead. After {@link #close()},
 * calls throw {@link IllegalStateException}.
 */
public interface RedisLimiter extends RateLimiter {
    /** Starts a limiter's settings. {@link Builder#uri} and {@link Builder#limit} are required. */
    static Builder builder() {
        return new Builder();
    }

    /** The calls that Redis did not answer in time, or answered with an error. Peeks and resets count too. */
    long fallbackCount();

    /** Settings for a {@link RedisLimiter}. A bad or repeated setting is rejected at once, a bad URI by {@link #build}. */
    final class Builder {
        private static final int MAX_WINDOWS = 16;
        private static final Duration DEFAULT_TIMEOUT = Duration.ofMillis(500);
        private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9._:-]{1,100}");
        private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,100}");

        private final List<String> uris = new ArrayList<>();
        private final List<Limit> limits = new ArrayList<>();
        private @Nullable Algorithm algorithm;
        private @Nullable Long burst;
        private @Nullable String prefix;
        private @Nullable String name;
        private @Nullable Duration timeout;
        private @Nullable WhenDown whenDown;
        private @Nullable RateLimiter standIn;

        private Builder() {}

        /**
         * The server, such as {@code redis://host:6379} or {@code rediss://user:password@host:6380/2}. For a Redis
         * Cluster give any node; repeat it with more nodes of that cluster to start even while one is down.
         */
        public Builder uri(String uri) {
            uris.add(Arguments.notNull("uri", uri));
            return this;
        }

        /** Chooses the algorithm; {@link Algorithm#SLIDING_LOG} by default. */
        public Builder algorithm(Algorithm algorithm) {
            this.algorithm = Arguments.once("algorithm", this.algorithm, algorithm);
            return this;
        }

        /** Allows each key {@code permits} per {@code window}, in whole microseconds. Repeat it for up to 16 windows. */
        public Builder limit(long permits, Duration window) {
            return limit(new Limit(permits, window));
        }

        /** As {@link #limit(long, Duration)}. */
        public Builder limit(Limit limit) {
            Arguments.inRange("the number of limits", limits.size() + 1L, 1, MAX_WINDOWS);
            if (Arguments.notNull("limit", limit).window().toNanos() % 1000 != 0) {
                throw new IllegalArgumentException(
                        "window must be whole microseconds, as Redis's clock is, but was " + limit.window());
            }
            limits.add(limit);
            return this;
        }

        /** For {@link Algorithm#TOKEN_BUCKET} with one limit: the permits in a full bucket; the limit by default. */
        public Builder burst(long permits) {
            burst = Arguments.once("burst", burst, Arguments.inRange("burst", permits, 1, Integer.MAX_VALUE));
            return this;
        }

        /** What every Redis key starts with, to keep applications apart; {@code slidelog} by default. */
        public Builder prefix(String prefix) {
            this.prefix = matching("prefix", Arguments.once("prefix", this.prefix, prefix), PREFIX);
            return this;
        }

        /**
         * Names the quota, so that it is apart from others with the same limits, and so that what keys have spent still
         * counts when the permits change. By default the limits are the name: different limits share nothing.
         */
        public Builder name(String name) {
            this.name = matching("name", Arguments.once("name", this.name, name), NAME);
            return this;
        }

        /** The longest that one call waits for Redis, from 1 ms to 1 hour; 500 ms by default. */
        public Builder timeout(Duration timeout) {
            if (Arguments.notNull("timeout", timeout).compareTo(Duration.ofMillis(1)) < 0
                    || timeout.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException("timeout must be from 1 ms to 1 hour, but was " + timeout);
            }
            this.timeout = Arguments.once("timeout", this.timeout, timeout);
            return this;
        }

        /** Allows or refuses whatever Redis does not decide; {@link WhenDown#ALLOW} by default. */
        public Builder whenDown(WhenDown policy) {
            whenDown = Arguments.once("whenDown", standIn == null ? whenDown : standIn, policy);
            return this;
        }

        /** Hands whatever Redis does not decide to {@code local}, which stays yours to close. */
        public Builder whenDown(RateLimiter local) {
            standIn = Arguments.once("whenDown", standIn == null ? whenDown : standIn, local);
            return this;
        }

        /**
         * Builds the limiter and waits for its first attempt to connect. A server that is down is no error.
         *
         * @throws IllegalArgumentException if a URI is malformed, the server rejects its password or database, a required setting
         *     is missing, or the algorithm cannot honour a setting
         */
        public RedisLimiter build() {
            return build(UnaryOperator.identity());
        }

        /** Builds a limiter whose script calls pass through {@code wrap}. */
        RedisLimiter build(UnaryOperator<ScriptRunner> wrap) {
            if (uris.isEmpty()) {
                throw new IllegalArgumentException("uri is required: call uri(\"redis://host:port\")");
            }
            if (limits.isEmpty()) {
                throw new IllegalArgumentException("limit is required: call limit(permits, window) at least once");
            }
            if (burst != null && (algorithm != Algorithm.TOKEN_BUCKET || limits.size() > 1)) {
                throw new IllegalArgumentException("burst needs the token-bucket algorithm and exactly one limit");
            }
            Quota quota = new Quota(Objects.requireNonNullElse(algorithm, Algorithm.SLIDING_LOG), limits, burst);
            KeyNames keys = new KeyNames(Objects.requireNonNullElse(prefix, "slidelog"), name, quota);
            Fallback fallback = new Fallback(quota, Objects.requireNonNullElse(whenDown, WhenDown.ALLOW), standIn);
            Router router = new Router(
                    uris.stream().map(Uris::parse).toList(), Objects.requireNonNullElse(timeout, DEFAULT_TIMEOUT));
            router.start();
            return new ScriptedLimiter(quota, keys, wrap.apply(router), fallback);
        }

        private static String matching(String setting, String value, Pattern pattern) {
            if (!pattern.matcher(value).matches()) {
                throw new IllegalArgumentException(setting + " must match " + pattern + ", but was '" + value + "'");
            }
            return value;
        }
    }
}
