package io.slidelog.servlet;

import io.slidelog.RateLimiter;
import io.slidelog.http.ClientAddresses;
import io.slidelog.http.Enforcer;
import io.slidelog.http.QuotaFields;
import io.slidelog.http.RefusalBody;
import io.slidelog.internal.Arguments;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Charges each HTTP request one permit, and answers 429 with {@code Retry-After} when there is none. Responses carry
 * {@code RateLimit} and {@code RateLimit-Policy} as in draft-ietf-httpapi-ratelimit-headers-10.
 *
 * <pre>{@code
 * Filter filter = RateLimitFilter.builder(limiter).trustedProxies("10.0.0.0/8").build();
 * }</pre>
 *
 * <p>A filter charges a request once, however often it is forwarded, included or dispatched again. A CORS preflight
 * passes uncharged. The filter never closes its limiter. {@link #forRules} gives each route limits of its own.
 */
public final class RateLimitFilter implements Filter {
    private final Filter work;

    private RateLimitFilter(Filter work) {
        this.work = work;
    }

    /** Starts the settings of a filter that, with none, keys by the address of the socket's peer. */
    public static Builder builder(RateLimiter limiter) {
        return new Builder(Arguments.notNull("limiter", limiter));
    }

    /** Starts the settings of a filter that applies rules, which say how requests are keyed and answered. */
    public static RulesBuilder forRules(Enforcer enforcer) {
        return new RulesBuilder(Arguments.notNull("enforcer", enforcer));
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        work.doFilter(request, response, chain);
    }

    /** Settings for a {@link RateLimitFilter} that applies rules. */
    public static final class RulesBuilder {
        private final Enforcer enforcer;
        private @Nullable RefusalWriter writer;

        private RulesBuilder(Enforcer enforcer) {
            this.enforcer = enforcer;
        }

        /** Lets the service write its own refusals, in place of the rules' body. */
        public RulesBuilder onRefusal(RefusalWriter writer) {
            this.writer = Arguments.once("onRefusal", this.writer, writer);
            return this;
        }

        /** Builds a filter that applies every rule not yet applied. If a rule needs the user, place it after authentication. */
        public RateLimitFilter build() {
            return build(true);
        }

        /**
         * Builds a second filter to place before authentication, so that requests which fail to sign in are limited too.
         * It leaves the rules that need the user to the filter from {@link #build}.
         */
        public RateLimitFilter buildBeforeAuthentication() {
            return build(false);
        }

        private RateLimitFilter build(boolean userKnown) {
            RefusalWriter chosen = Objects.requireNonNullElse(
                    writer, RefusalWriter.of(enforcer.rules().body()));
            return new RateLimitFilter(new RulesFilter(enforcer, chosen, userKnown));
        }
    }

    /** Settings for a {@link RateLimitFilter} with one limiter. A bad or repeated setting is rejected at once. */
    public static final class Builder {
        private static final Pattern FIELD_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

        private final RateLimiter limiter;
        private ClientAddresses addresses = ClientAddresses.direct();
        private boolean hasProxies;
        private @Nullable Function<HttpServletRequest, @Nullable String> keys;
        private @Nullable WhenNoKey whenNoKey;
        private @Nullable ForwardingHeader forwardingHeader;
        private @Nullable Integer ipv6Prefix;
        private @Nullable Boolean dryRun;
        private @Nullable Set<QuotaFields> fields;
        private @Nullable RefusalWriter writer;

        private Builder(RateLimiter limiter) {
            this.limiter = limiter;
        }

        /**
         * Keys by the first value of a header. A client gets a new quota with each value that it makes up, so something
         * else must check that the value is genuine.
         */
        public Builder keyByHeader(String name) {
            if (!FIELD_NAME.matcher(Arguments.notNull("name", name)).matches()) {
                throw new IllegalArgumentException(
                        "name must be a header's name, such as X-Api-Key, but was '" + name + "'");
            }
            return keyBy(request -> request.getHeader(name));
        }

        /** Keys by a function, which returns null for a request with no key. What it throws fails the request. */
        public Builder keyBy(Function<HttpServletRequest, @Nullable String> key) {
            keys = Arguments.once("key", keys == null ? null : "a header or function", key);
            return this;
        }

        /** Chooses the fate of a request with no key; {@link WhenNoKey#REFUSE} by default. */
        public Builder whenNoKey(WhenNoKey whenNoKey) {
            this.whenNoKey = Arguments.once("whenNoKey", this.whenNoKey, whenNoKey);
            return this;
        }

        /**
         * Adds proxies whose forwarding header is believed; by default there are none.
         *
         * @param ranges CIDR ranges or single addresses, such as {@code 10.0.0.0/8} and {@code ::1}; never host names
         */
        public Builder trustedProxies(String... ranges) {
            addresses = addresses.trusting(ranges);
            hasProxies |= ranges.length > 0;
            return this;
        }

        /** Names the header that the trusted proxies write; {@link ForwardingHeader#X_FORWARDED_FOR} by default. */
        public Builder forwardingHeader(ForwardingHeader header) {
            forwardingHeader = Arguments.once("forwardingHeader", forwardingHeader, header);
            return this;
        }

        /** Gives one quota to the IPv6 clients that share their first {@code bits}, from 1 to 64; 56 by default. */
        public Builder ipv6Prefix(int bits) {
            ClientAddresses changed = addresses.ipv6Prefix(bits);
            ipv6Prefix = Arguments.once("ipv6Prefix", ipv6Prefix, bits);
            addresses = changed;
            return this;
        }

        /**
         * In a dry run the limiter is charged as usual, and refusals are logged rather than made. No header is sent, so
         * that not even a client that obeys them slows down.
         */
        public Builder dryRun(boolean dryRun) {
            this.dryRun = Arguments.once("dryRun", this.dryRun, dryRun);
            return this;
        }

        /** Tells clients their quota in these fields, or in none; {@link QuotaFields#DRAFT_10} by default. */
        public Builder fields(QuotaFields... families) {
            fields = Arguments.once("fields", fields, QuotaFields.setOf(families));
            return this;
        }

        /** Writes refusals with your own code, or as {@code RefusalWriter.of(RefusalBody.PROBLEM)}; as text by default. */
        public Builder onRefusal(RefusalWriter writer) {
            this.writer = Arguments.once("onRefusal", this.writer, writer);
            return this;
        }

        /**
         * Builds the filter, and logs one line if its limits hold for this process only. That happens here because
         * Spring Security, for one, never calls a filter's {@code init}.
         *
         * @throws IllegalArgumentException if a setting would have no effect
         */
        public RateLimitFilter build() {
            RateLimitFilter filter = new RateLimitFilter(new OneLimiterFilter(
                    limiter,
                    new OneLimiterFilter.Keying(keys, addresses(), whenNoKey != WhenNoKey.ALLOW),
                    Objects.requireNonNullElse(fields, Set.of(QuotaFields.DRAFT_10)),
                    Objects.requireNonNullElse(writer, RefusalWriter.of(RefusalBody.TEXT)),
                    Objects.requireNonNullElse(dryRun, false)));
            if (!limiter.isShared()) {
                OneLimiterFilter.LOG.log(
                        Level.INFO,
                        "Rate limits " + (limiter.limits().isEmpty() ? "" : limiter.limits() + " ")
                                + "hold for this process only: N instances admit N times as much."
                                + " A RedisLimiter shares one quota.");
            }
            return filter;
        }

        private @Nullable ClientAddresses addresses() {
            ClientAddresses chosen =
                    forwardingHeader == null ? addresses : addresses.forwardingHeader(forwardingHeader.name());
            if (keys != null && whenNoKey != WhenNoKey.USE_ADDRESS) {
                if (hasProxies || ipv6Prefix != null) {
                    throw new IllegalArgumentException("trustedProxies and ipv6Prefix apply to addresses, which with"
                            + " keyBy or keyByHeader are used only under whenNoKey(USE_ADDRESS)");
                }
                return null;
            }
            return chosen;
        }
    }
}
