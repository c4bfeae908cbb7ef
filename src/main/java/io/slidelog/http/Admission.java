package io.slidelog.http;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.RateLimiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through the rules that match it. Threads may take turns with it, but not use it at once.
 *
 * <p>The rules are asked one by one, those that need the user last. A charge that may have to be given back is taken as
 * a {@link Hold}. When a rule refuses, the earlier holds are cancelled and the later rules are not asked.
 */
public final class Admission {
    static final int TOO_MANY_REQUESTS = 429;
    private static final int FORBIDDEN = 403;

    private record Held(HttpRule rule, Hold hold) {}

    private final Enforcer enforcer;
    private final List<HttpRule> unasked;
    private final List<Ruling> rulings = new ArrayList<>();
    private final List<Held> holds = new ArrayList<>();
    private final List<QuotaReport> reports = new ArrayList<>();
    private @Nullable Refusal refusal;

    Admission(Enforcer enforcer, List<HttpRule> matching) {
        this.enforcer = enforcer;
        unasked = new ArrayList<>(matching);
    }

    /** Whether rules are waiting for {@link #authenticated}. */
    public boolean awaitsUser() {
        return !unasked.isEmpty();
    }

    /** Asks the rules that need the user, unless the request is refused already. A second call does nothing. */
    public void authenticated(RuleRequest request) {
        ask(request, true);
    }

    /** Why the request may not go on, if a rule has refused it. */
    public Optional<Refusal> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** The answers of the rules that were asked, in order. */
    public List<Ruling> rulings() {
        return List.copyOf(rulings);
    }

    /** The fields, by name, that the response should carry. They replace those of an earlier call. */
    public Map<String, String> fields() {
        return QuotaReport.fields(enforcer.rules().fields(), reports);
    }

    /** Whether {@link #complete} could give a charge back. */
    public boolean mayRefund() {
        return holds.stream().anyMatch(held -> held.rule.refunds());
    }

    /** Ends the request, and gives back the charges of the rules that refund on its response's status. */
    public void complete(int status) {
        for (Held held : holds) {
            if (held.rule.refunds(status)) {
                held.hold.cancel();
            }
        }
        holds.clear();
    }

    void ask(RuleRequest request, boolean userKnown) {
        for (HttpRule rule : List.copyOf(unasked)) {
            if ((userKnown || !rule.needsUser()) && unasked.remove(rule)) {
                try {
                    judge(rule, request);
                } catch (RuntimeException e) {
                    abandon();
                    throw e;
                }
            }
        }
    }

    private void judge(HttpRule rule, RuleRequest request) {
        String client = rule.keySources().stream()
                .map(source -> source.clientOf(request, enforcer.rules().addresses()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Decision decision;
        QuotaReport report = null;
        if (client == null) {
            decision = rule.allowsWithoutKey() ? Decision.allow(0, null) : Decision.never(0, null);
        } else {
            RateLimiter limiter = enforcer.limiterFor(rule, request);
            decision = charge(rule, limiter, client);
            if (!rule.dryRun()) {
                report = QuotaReport.of(rule.name(), limiter.limits(), decision, () -> limiter.peek(client));
            }
        }
        Ruling ruling = new Ruling(rule, client, decision);
        rulings.add(ruling);
        enforcer.tell(ruling);
        if (!decision.allowed() && !rule.dryRun()) {
            abandon();
            refusal = new Refusal(client == null ? FORBIDDEN : TOO_MANY_REQUESTS, rule.name(), client, decision);
        }
        if (report != null) {
            reports.add(report);
        }
    }

    private Decision charge(HttpRule rule, RateLimiter limiter, String client) {
        if (!rule.refunds() && unasked.stream().allMatch(HttpRule::dryRun)) {
            return limiter.decide(client, rule.cost());
        }
        Hold hold = limiter.hold(client, rule.cost());
        if (hold.allowed()) {
            holds.add(new Held(rule, hold));
        }
        return hold.decision();
    }

    /** Gives back all that the request was charged, which also outdates what was to be reported. */
    private void abandon() {
        holds.forEach(held -> held.hold.cancel());
        holds.clear();
        reports.clear();
        unasked.clear();
    }
}
