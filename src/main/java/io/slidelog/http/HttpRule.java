package io.slidelog.http;

import io.slidelog.Limit;
import io.slidelog.internal.Arguments;
import io.slidelog.local.LocalLimiter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which requests are limited, whom they are charged to, and how many may pass. A rule is an immutable description; an
 * {@link Enforcer} keeps the counts.
 */
public final class HttpRule {
    private static final int MAX_WINDOWS = 16;

    private final String name;
    private final List<PathGlob> paths;
    private final List<String> methods;
    private final List<KeySource> keys;
    private final List<Limit> limits;
    private final Map<String, List<Limit>> plans;
    private final List<String> refundOn;
    private final int cost;
    private final boolean plansByRole;
    private final boolean allowsWithoutKey;
    private final boolean dryRun;

    private HttpRule(Builder settings) {
        name = settings.name;
        paths = List.copyOf(settings.paths);
        methods = List.copyOf(settings.methods);
        keys = settings.keys.isEmpty() ? List.of(KeySource.ADDRESS) : List.copyOf(settings.keys);
        limits = List.copyOf(settings.limits);
        plans = Collections.unmodifiableMap(new LinkedHashMap<>(settings.plans));
        refundOn = List.copyOf(settings.refundOn);
        cost = Objects.requireNonNullElse(settings.cost, 1);
        plansByRole = settings.plansByRole;
        allowsWithoutKey = settings.allowsWithoutKey;
        dryRun = settings.dryRun;
    }

    /**
     * Starts a rule. Only {@link Builder#limits} is required.
     *
     * @param name letters, digits, dots, dashes and underscores; it appears in response fields, meters and Redis keys
     */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /** The name, which no other rule of the service has. */
    public String name() {
        return name;
    }

    /** The keys as they were written, in the order in which they are tried. */
    public List<String> keys() {
        return keys.stream().map(KeySource::text).toList();
    }

    /** The limits of a client with no plan. */
    public List<Limit> limits() {
        return limits;
    }

    /** The limits of each plan, in the order given. */
    public Map<String, List<Limit>> plans() {
        return plans;
    }

    /** Whether the user's roles choose the plan. If not, a {@link PlanResolver} does. */
    public boolean plansByRole() {
        return plansByRole;
    }

    /** The permits that one request takes. */
    public int cost() {
        return cost;
    }

    /** Whether refusals are only counted and logged. */
    public boolean dryRun() {
        return dryRun;
    }

    /** Whether the rule has to wait for authentication. */
    public boolean needsUser() {
        return plansByRole || keys.contains(KeySource.USER);
    }

    /** Starts a limiter in this process with this rule's limits and plans. Any other setting may still be made. */
    public LocalLimiter.Builder localLimiter() {
        LocalLimiter.Builder limiter = LocalLimiter.builder();
        limits.forEach(limiter::limit);
        plans.forEach((plan, its) -> limiter.plan(plan, its.toArray(Limit[]::new)));
        return limiter;
    }

    List<KeySource> keySources() {
        return keys;
    }

    boolean allowsWithoutKey() {
        return allowsWithoutKey;
    }

    boolean matches(RuleRequest request, List<List<String>> readings) {
        String method = request.method().toUpperCase(Locale.ROOT);
        // A handler for GET also answers HEAD, and does the same work for it.
        boolean byMethod = methods.isEmpty()
                ? !request.isPreflight()
                : methods.contains(method) || (method.equals("HEAD") && methods.contains("GET"));
        return byMethod
                && (paths.isEmpty()
                        || paths.stream().anyMatch(path -> readings.stream().anyMatch(path::matches)));
    }

    boolean refunds() {
        return !refundOn.isEmpty();
    }

    boolean refunds(int status) {
        return refundOn.contains(status / 100 + "xx") || refundOn.contains(Integer.toString(status));
    }

    /** Throws unless a request could pass these limits. */
    void checkFit(List<Limit> windows) {
        Arguments.inRange("the number of limits", windows.size(), 0, MAX_WINDOWS);
        for (Limit limit : windows) {
            if (limit.permits() < cost) {
                throw new IllegalArgumentException("cost " + cost + " is more than the limit " + limit
                        + " can ever give: lower the cost or raise the limit");
            }
        }
    }

    /** Settings for an {@link HttpRule}, named as in the YAML. A bad one is rejected at once. Lists add up. */
    public static final class Builder {
        private final String name;
        private final List<PathGlob> paths = new ArrayList<>();
        private final List<String> methods = new ArrayList<>();
        private final List<KeySource> keys = new ArrayList<>();
        private final List<Limit> limits = new ArrayList<>();
        private final Map<String, List<Limit>> plans = new LinkedHashMap<>();
        private final List<String> refundOn = new ArrayList<>();
        private @Nullable Integer cost;
        private boolean plansByRole;
        private boolean allowsWithoutKey;
        private boolean dryRun;

        private Builder(String name) {
            this.name = matching("name", name, "[A-Za-z0-9._-]{1,100}", "letters, digits, '.', '_' and '-'");
        }

        /**
         * Adds paths below the context path; by default the rule covers all. {@code *} and {@code {name}} stand for text
         * within a segment, and a last {@code **} for any number of segments. A trailing slash makes no difference.
         */
        public Builder paths(String... patterns) {
            paths.addAll(each("paths", patterns, PathGlob::new));
            return this;
        }

        /**
         * Adds methods; by default the rule covers all. {@code GET} covers {@code HEAD} too. A CORS preflight is charged
         * only by a rule that names {@code OPTIONS}.
         */
        public Builder methods(String... names) {
            String known = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE|CONNECT|QUERY";
            methods.addAll(each(
                    "methods",
                    names,
                    method -> matching(
                            "methods", method.toUpperCase(Locale.ROOT), known, "among " + known.replace("|", ", "))));
            return this;
        }

        /**
         * Adds keys, of which the first that a request has is charged: {@code address}, which is the default, {@code
         * header:NAME}, {@code user} or {@code global}. A client gets a new quota with each header value that it makes up,
         * so something else must check that the value is genuine.
         */
        public Builder key(String... sources) {
            keys.addAll(each("key", sources, KeySource::parse));
            return this;
        }

        /** Lets a request that has none of the keys pass uncharged. By default it gets 403, since no wait can help. */
        public Builder allowWithoutKey() {
            allowsWithoutKey = true;
            return this;
        }

        /** Adds limits such as {@code 100/60s}, as {@link Limit#parse} reads them. All of them hold at once. */
        public Builder limits(String... windows) {
            limits.addAll(each("limits", windows, Limit::parse));
            return this;
        }

        /** Adds a plan. One with no limits allows nothing. A client who changes plan keeps what it has spent. */
        public Builder plan(String name, String... windows) {
            matching("a plan's name", name, "[A-Za-z0-9_-]{1,100}", "letters, digits, '_' and '-'");
            plans.put(name, Arguments.once("plan " + name, plans.get(name), each("plan", windows, Limit::parse)));
            return this;
        }

        /** Gives a user the first plan whose name, as written or in capitals, is one of the user's roles. */
        public Builder planByRole() {
            plansByRole = true;
            return this;
        }

        /** Sets the permits that a request takes; 1 by default. */
        public Builder cost(int permits) {
            Arguments.inRange("cost", permits, 1, Integer.MAX_VALUE);
            cost = Arguments.once("cost", cost, permits);
            return this;
        }

        /** Gives the charge back when the response has one of these statuses, such as {@code 2xx} or {@code 304}. */
        public Builder refundOn(String... statuses) {
            refundOn.addAll(each(
                    "refund-on",
                    statuses,
                    status -> matching(
                            "refund-on",
                            status.toLowerCase(Locale.ROOT),
                            "[1-5](xx|\\d\\d)",
                            "statuses such as 2xx or 304")));
            return this;
        }

        /** Charges as usual, but logs refusals rather than making them, and adds no field to a response. */
        public Builder dryRun() {
            dryRun = true;
            return this;
        }

        /**
         * Builds the rule.
         *
         * @throws IllegalArgumentException if it has no limit, could never allow a request, or has an idle setting
         */
        public HttpRule build() {
            if (limits.isEmpty()) {
                throw new IllegalArgumentException("limits is required, such as limits: [100/60s]");
            }
            if (plansByRole && plans.isEmpty()) {
                throw new IllegalArgumentException("plan-by needs plans to choose from: add them, or remove it");
            }
            if (keys.subList(0, Math.max(0, keys.size() - 1)).contains(KeySource.GLOBAL)) {
                throw new IllegalArgumentException("every request has the key global, so it must come last");
            }
            HttpRule rule = new HttpRule(this);
            Stream.concat(Stream.of(limits), plans.values().stream()).forEach(rule::checkFit);
            return rule;
        }

        private static <T> List<T> each(String setting, String[] texts, Function<String, T> parse) {
            return Arrays.stream(Arguments.notNull(setting, texts))
                    .map(text -> parse.apply(Arguments.notNull(setting, text)))
                    .toList();
        }

        private static String matching(String setting, String value, String regex, String expected) {
            if (!Arguments.notNull(setting, value).matches(regex)) {
                throw new IllegalArgumentException(setting + " must be " + expected + ", but had '" + value + "'");
            }
            return value;
        }
    }
}
