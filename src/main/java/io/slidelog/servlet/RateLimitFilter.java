package io.slidelog.servlet;

import io.slidelog.Decision;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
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
 * <p>A filter charges a request once, however often it is forwarded, included or dispatched again. It never closes its
 * limiter.
 */
public final class RateLimitFilter implements Filter {
    private static final System.Logger LOG = System.getLogger("io.slidelog.servlet");
    private static final int TOO_MANY_REQUESTS = 429;

    private final RateLimiter limiter;
    private final QuotaHeaders headers;
    private final @Nullable Function<HttpServletRequest, @Nullable String> keys;
    private final @Nullable ClientAddresses addresses;
    private final boolean keyRequired;
    private final boolean dryRun;
    private final AtomicLong dryRefusals = new AtomicLong();

    /** The request attribute that says this filter, as opposed to another in the chain, has had its turn. */
    private final String judged = RateLimitFilter.class.getName() + "." + UUID.randomUUID();

    private RateLimitFilter(Builder settings, @Nullable ClientAddresses addresses) {
        this.addresses = addresses;
        limiter = settings.limiter;
        headers = new QuotaHeaders(limiter.limits());
        keys = settings.keys;
        keyRequired = settings.whenNoKey != WhenNoKey.ALLOW;
        dryRun = Objects.requireNonNullElse(settings.dryRun, false);
    }

    /** Starts the settings of a filter that, with none, keys by the address of the socket's peer. */
    public static Builder builder(RateLimiter limiter) {
        return new Builder(Arguments.notNull("limiter", limiter));
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getAttribute(judged) != null
                || admit((HttpServletRequest) request, (HttpServletResponse) response)) {
            chain.doFilter(request, response);
        }
    }

    /** Says whether the request may go on, and has answered it if not. */
    private boolean admit(HttpServletRequest request, HttpServletResponse response) throws IOException {
        request.setAttribute(judged, true);
        String key = keys == null ? null : keys.apply(request);
        if (key != null && !key.isBlank()) {
            return answer(response, limiter.decide(key, 1), () -> limiter.peek(key));
        }
        OptionalLong address = addresses == null ? OptionalLong.empty() : addresses.keyOf(request);
        if (address.isPresent()) {
            return answer(response, limiter.decide(address.getAsLong(), 1), () -> limiter.peek(address.getAsLong()));
        }
        return !keyRequired || refuse(response, HttpServletResponse.SC_FORBIDDEN, "No key to limit this request by");
    }

    private boolean answer(HttpServletResponse response, Decision decision, Supplier<Decision> peek)
            throws IOException {
        if (!dryRun) {
            headers.write(response, decision, untilMore(decision, peek));
        }
        return decision.allowed() || refuse(response, TOO_MANY_REQUESTS, "Too many requests");
    }

    /**
     * While permits are left, a whole window is a safe bound. A client with none left will sleep for this long, so the
     * exact time is then worth a second call.
     */
    private static Optional<Duration> untilMore(Decision decision, Supplier<Decision> peek) {
        if (!decision.allowed()) {
            return decision.retryAfter();
        }
        return decision.remaining() == 0
                ? peek.get().retryAfter()
                : decision.limit().map(Limit::window);
    }

    /** Says whether the request goes on all the same, as it does in a dry run. */
    private boolean refuse(HttpServletResponse response, int status, String reason) throws IOException {
        if (dryRun) {
            long count = dryRefusals.incrementAndGet();
            // Only powers of two are shown by default, so that a flood of requests is no flood in the log.
            LOG.log(
                    Long.bitCount(count) == 1 ? Level.INFO : Level.DEBUG,
                    () -> "Dry run: would have answered " + status + " (" + reason + "); " + count + " so far");
            return true;
        }
        // Not sendError: an error page would make a refusal cost more than many a request that it stops.
        response.setStatus(status);
        response.setContentType("text/plain;charset=utf-8");
        response.getOutputStream().write((reason + "\n").getBytes(StandardCharsets.UTF_8));
        return false;
    }

    /** Settings for a {@link RateLimitFilter}. A bad or repeated setting is rejected at once. */
    public static final class Builder {
        private static final Pattern FIELD_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
        private static final int DEFAULT_IPV6_PREFIX = 56;

        private final RateLimiter limiter;
        private final List<String> trustedProxies = new ArrayList<>();
        private @Nullable Function<HttpServletRequest, @Nullable String> keys;
        private @Nullable WhenNoKey whenNoKey;
        private @Nullable ForwardingHeader forwardingHeader;
        private @Nullable Integer ipv6Prefix;
        private @Nullable Boolean dryRun;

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
            requireIpAddress();
            for (String range : Arguments.notNull("trustedProxies", ranges)) {
                ClientAddresses.check(Arguments.notNull("trustedProxies", range));
            }
            trustedProxies.addAll(List.of(ranges));
            return this;
        }

        /** Names the header that the trusted proxies write; {@link ForwardingHeader#X_FORWARDED_FOR} by default. */
        public Builder forwardingHeader(ForwardingHeader header) {
            forwardingHeader = Arguments.once("forwardingHeader", forwardingHeader, header);
            return this;
        }

        /** Gives one quota to the IPv6 clients that share their first {@code bits}, from 1 to 64; 56 by default. */
        public Builder ipv6Prefix(int bits) {
            Arguments.inRange("ipv6Prefix", bits, 1, Long.SIZE);
            ipv6Prefix = Arguments.once("ipv6Prefix", ipv6Prefix, bits);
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

        /**
         * Builds the filter, and logs one line if its limits hold for this process only. That happens here because
         * Spring Security, for one, never calls a filter's {@code init}.
         *
         * @throws IllegalArgumentException if a setting would have no effect
         * @throws IllegalStateException if addresses are keys and IPAddress is not on the class path
         */
        public RateLimitFilter build() {
            RateLimitFilter filter = new RateLimitFilter(this, addresses());
            if (!limiter.isShared()) {
                LOG.log(
                        Level.INFO,
                        "Rate limits " + (limiter.limits().isEmpty() ? "" : limiter.limits() + " ")
                                + "hold for this process only: N instances admit N times as much."
                                + " A RedisLimiter shares one quota.");
            }
            return filter;
        }

        private @Nullable ClientAddresses addresses() {
            if (forwardingHeader != null && trustedProxies.isEmpty()) {
                throw new IllegalArgumentException(
                        "forwardingHeader needs trustedProxies: it is read from no one else");
            }
            if (keys != null && whenNoKey != WhenNoKey.USE_ADDRESS) {
                if (!trustedProxies.isEmpty() || ipv6Prefix != null) {
                    throw new IllegalArgumentException("trustedProxies and ipv6Prefix apply to addresses, which with"
                            + " keyBy or keyByHeader are used only under whenNoKey(USE_ADDRESS)");
                }
                return null;
            }
            requireIpAddress();
            return new ClientAddresses(
                    trustedProxies,
                    Objects.requireNonNullElse(forwardingHeader, ForwardingHeader.X_FORWARDED_FOR),
                    Objects.requireNonNullElse(ipv6Prefix, DEFAULT_IPV6_PREFIX));
        }

        private static void requireIpAddress() {
            try {
                Class.forName("inet.ipaddr.IPAddress");
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(
                        "Keying by address needs the dependency com.github.seancfoley:ipaddress", e);
            }
        }
    }
}
