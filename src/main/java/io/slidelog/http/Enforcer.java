package io.slidelog.http;

import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@link Rules} to requests, with one limiter for each rule. It is safe for any number of threads, and blocks
 * only where its limiters or its {@link PlanResolver} do.
 *
 * <pre>{@code
 * Admission admission = enforcer.admit(request); // the rules that need no user
 * admission.authenticated(request);              // the others
 * // Copy admission.fields() to the response, and serve the request unless there is admission.refusal().
 * admission.complete(status);                    // refunds
 * }</pre>
 */
public final class Enforcer implements AutoCloseable {
    static final System.Logger LOG = System.getLogger("io.slidelog.http");

    private final Rules rules;
    private final Map<String, RateLimiter> limiters = new LinkedHashMap<>();
    private final @Nullable PlanResolver resolver;
    private final Consumer<Ruling> listener;

    private Enforcer(Builder settings) {
        rules = settings.rules;
        resolver = settings.resolver;
        Consumer<Ruling> log = new DryRunLog()::record;
        listener = settings.listener == null ? log : log.andThen(settings.listener);
    }

    /** Starts the settings of an enforcer that, with none, keeps its counts in this process. */
    public static Builder builder(Rules rules) {
        return new Builder(Arguments.notNull("rules", rules));
    }

    /** Finds the rules that match a request, and asks those that need no user. */
    public Admission admit(RuleRequest request) {
        List<List<String>> paths = RequestPaths.of(request);
        Admission admission = new Admission(
                this,
                rules.list().stream()
                        .filter(rule -> rule.matches(request, paths))
                        .toList());
        admission.ask(request, false);
        return admission;
    }

    /** Whether any rule matches a request. This asks no limiter, and so never blocks. */
    public boolean covers(RuleRequest request) {
        List<List<String>> paths = RequestPaths.of(request);
        return rules.list().stream().anyMatch(rule -> rule.matches(request, paths));
    }

    /** The rules as they were given. */
    public Rules rules() {
        return rules;
    }

    /** The limits that hold now for a rule's plan, or with a null plan for the rule itself. */
    public List<Limit> limits(String rule, @Nullable String plan) {
        return limiter(named(rule), plan).limits();
    }

    /**
     * Replaces the limits of a rule's plan, or with a null plan the rule's own, and forgets no charge. Other processes
     * keep their limits, even if they share the counts.
     */
    public void changeLimits(String rule, @Nullable String plan, List<Limit> limits) {
        named(rule).checkFit(Arguments.notNull("limits", limits));
        limiter(named(rule), plan).changeLimits(limits);
        LOG.log(Level.INFO, "Rule '" + rule + "'" + (plan == null ? "" : ", plan " + plan) + " now allows " + limits);
    }

    /**
     * Forgets what a client has spent under a rule.
     *
     * @param client as a {@link Ruling} names it; a whole address or header value may stand after the last prefix, as in
     *     {@code address:2001:db8::1} and {@code header:X-Api-Key:the-value}
     */
    public void reset(String rule, String client) {
        Arguments.notNull("client", client);
        for (KeySource source : named(rule).keySources()) {
            String key = source.clientCalled(client, rules.addresses());
            if (key != null) {
                limiter(named(rule), null).reset(key);
                return;
            }
        }
        // The text may be a secret, so it is not repeated.
        throw new IllegalArgumentException("client must be one of the keys "
                + named(rule).keys() + " and, but for global, a colon and its value, such as address:203.0.113.7");
    }

    /** Closes the limiters. */
    @Override
    public void close() {
        limiters.values().forEach(RateLimiter::close);
    }

    /** The limiter that judges this request: the rule's own, or one of its plans. */
    RateLimiter limiterFor(HttpRule rule, RuleRequest request) {
        if (rule.plansByRole()) {
            return limiter(
                    rule,
                    rule.plans().keySet().stream()
                            .filter(plan -> request.hasRole(plan) || request.hasRole(plan.toUpperCase(Locale.ROOT)))
                            .findFirst()
                            .orElse(null));
        }
        return limiter(rule, resolver == null || rule.plans().isEmpty() ? null : resolver.plan(rule.name(), request));
    }

    void tell(Ruling ruling) {
        listener.accept(ruling);
    }

    private RateLimiter limiter(HttpRule rule, @Nullable String plan) {
        RateLimiter limiter = Objects.requireNonNull(limiters.get(rule.name()));
        if (plan != null && !rule.plans().containsKey(plan)) {
            throw new IllegalArgumentException("rule '" + rule.name() + "' has no plan '" + plan + "'; it has "
                    + rule.plans().keySet());
        }
        return plan == null ? limiter : limiter.plan(plan);
    }

    private HttpRule named(String name) {
        return rules.list().stream()
                .filter(rule -> rule.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no rule '" + name + "'; there are " + limiters.keySet()));
    }

    /** Settings for an {@link Enforcer}. A repeated setting is rejected at once. */
    public static final class Builder {
        private final Rules rules;
        private @Nullable Function<HttpRule, ? extends RateLimiter> limiters;
        private @Nullable PlanResolver resolver;
        private @Nullable Consumer<Ruling> listener;

        private Builder(Rules rules) {
            this.rules = rules;
        }

        /**
         * Makes each rule's limiter, which must have the rule's limits and plans, and counts of its own. It needs {@link
         * RateLimiter#hold} if the rule refunds, or if a later rule can match the same request. The default is {@code rule
         * -> rule.localLimiter().build()}.
         */
        public Builder limiters(Function<HttpRule, ? extends RateLimiter> factory) {
            limiters = Arguments.once("limiters", limiters, factory);
            return this;
        }

        /** Chooses plans for the rules that do not choose by role. */
        public Builder planResolver(PlanResolver resolver) {
            this.resolver = Arguments.once("planResolver", this.resolver, resolver);
            return this;
        }

        /** Tells {@code listener} each rule's answer, on the request's thread. What it throws fails the request. */
        public Builder onRuling(Consumer<Ruling> listener) {
            this.listener = Arguments.once("onRuling", this.listener, listener);
            return this;
        }

        /** Builds the limiters. It logs any plans that nothing can choose, and limits that hold for this process only. */
        public Enforcer build() {
            Enforcer enforcer = new Enforcer(this);
            try {
                rules.list().forEach(rule -> enforcer.limiters.put(rule.name(), limiterOf(rule)));
            } catch (RuntimeException e) {
                enforcer.close();
                throw e;
            }
            if (!enforcer.limiters.values().stream().allMatch(RateLimiter::isShared)) {
                LOG.log(
                        Level.INFO,
                        "The rules " + enforcer.limiters.keySet() + " hold for this process only: N instances admit N"
                                + " times as much. The Redis store shares one quota.");
            }
            return enforcer;
        }

        private RateLimiter limiterOf(HttpRule rule) {
            if (!rule.plans().isEmpty() && !rule.plansByRole() && resolver == null) {
                LOG.log(
                        Level.WARNING,
                        "Nothing chooses among the plans of rule '" + rule.name() + "', so every client gets "
                                + rule.limits() + ". Supply a PlanResolver, or set plan-by: role.");
            }
            try {
                return limiters == null ? rule.localLimiter().build() : limiters.apply(rule);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("in rule '" + rule.name() + "', " + e.getMessage(), e);
            }
        }
    }
}
