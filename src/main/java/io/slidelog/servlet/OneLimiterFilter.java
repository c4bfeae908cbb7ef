package io.slidelog.servlet;

import io.slidelog.Decision;
import io.slidelog.RateLimiter;
import io.slidelog.http.ClientAddresses;
import io.slidelog.http.QuotaFields;
import io.slidelog.http.Refusal;
import io.slidelog.http.RefusalBody;
import io.slidelog.http.RuleRequest;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Charges every request but a CORS preflight one permit, under the caller's own key or its address. */
final class OneLimiterFilter implements Filter {
    static final System.Logger LOG = System.getLogger("io.slidelog.servlet");
    private static final int TOO_MANY_REQUESTS = 429;

    /** Where a key comes from, in order, and whether a request needs one. */
    record Keying(
            @Nullable Function<HttpServletRequest, @Nullable String> function,
            @Nullable ClientAddresses addresses,
            boolean required) {}

    private final RateLimiter limiter;
    private final Keying keying;
    private final Set<QuotaFields> fields;
    private final RefusalWriter writer;
    private final boolean dryRun;
    private final AtomicLong dryRefusals = new AtomicLong();

    /** The request attribute that says this filter, as opposed to another in the chain, has had its turn. */
    private final String judged = RateLimitFilter.class.getName() + "." + UUID.randomUUID();

    OneLimiterFilter(
            RateLimiter limiter, Keying keying, Set<QuotaFields> fields, RefusalWriter writer, boolean dryRun) {
        this.limiter = limiter;
        this.keying = keying;
        this.fields = fields;
        this.writer = writer;
        this.dryRun = dryRun;
    }

    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
            throws IOException, ServletException {
        var request = (HttpServletRequest) servletRequest;
        var response = (HttpServletResponse) servletResponse;
        Refusal refusal = request.getAttribute(judged) == null ? judge(request, response) : null;
        if (refusal == null) {
            chain.doFilter(request, response);
        } else if (dryRun) {
            long count = dryRefusals.incrementAndGet();
            // Only powers of two are shown by default, so that a flood of requests is no flood in the log.
            LOG.log(
                    Long.bitCount(count) == 1 ? Level.INFO : Level.DEBUG,
                    () -> "Dry run: would have answered " + refusal.status() + " ("
                            + RefusalBody.TEXT.of(refusal).strip() + "); " + count + " so far");
            chain.doFilter(request, response);
        } else {
            response.setStatus(refusal.status());
            writer.write(request, response, refusal);
        }
    }

    private @Nullable Refusal judge(HttpServletRequest request, HttpServletResponse response) {
        request.setAttribute(judged, true);
        RuleRequest view = new ServletRuleRequest(request);
        if (view.isPreflight()) {
            return null;
        }
        String key = keying.function == null ? null : keying.function.apply(request);
        if (key != null && !key.isBlank()) {
            return answer(response, limiter.decide(key, 1), () -> limiter.peek(key));
        }
        OptionalLong address = keying.addresses == null ? OptionalLong.empty() : keying.addresses.keyOf(view);
        if (address.isPresent()) {
            return answer(response, limiter.decide(address.getAsLong(), 1), () -> limiter.peek(address.getAsLong()));
        }
        return keying.required
                ? new Refusal(HttpServletResponse.SC_FORBIDDEN, null, null, Decision.never(0, null))
                : null;
    }

    private @Nullable Refusal answer(HttpServletResponse response, Decision decision, Supplier<Decision> peek) {
        if (!dryRun) {
            QuotaFields.describe(fields, limiter.limits(), decision, peek).forEach((name, value) -> {
                // The draft's fields are lists, so that several filters can speak in one response.
                if (name.startsWith("RateLimit")) {
                    response.addHeader(name, value);
                } else {
                    response.setHeader(name, value);
                }
            });
        }
        return decision.allowed() ? null : new Refusal(TOO_MANY_REQUESTS, null, null, decision);
    }
}
