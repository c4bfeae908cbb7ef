package io.slidelog.spring;

import io.slidelog.Limit;
import io.slidelog.http.Enforcer;
import io.slidelog.http.HttpRule;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Shows each rule's limits, counts and most refused clients, and changes a limit or resets a client. */
@Endpoint(id = "slidelog")
final class RulesEndpoint {
    private final Enforcer enforcer;
    private final RuleTallies tallies;

    RulesEndpoint(Enforcer enforcer, RuleTallies tallies) {
        this.enforcer = enforcer;
        this.tallies = tallies;
    }

    @ReadOperation
    public Map<String, Object> rules() {
        return Map.of(
                "rules", enforcer.rules().list().stream().map(this::describe).toList());
    }

    /** Null is answered with 404. */
    @ReadOperation
    public @Nullable Map<String, Object> rule(@Selector String name) {
        return enforcer.rules().list().stream()
                .filter(rule -> rule.name().equals(name))
                .findFirst()
                .map(this::describe)
                .orElse(null);
    }

    /**
     * A reset is a write with a body, and no delete, because a client may be given by its whole API key, which must stay
     * out of URLs and so of access logs. Boot 3 knows an optional argument by one annotation, and Boot 4 by the other.
     */
    @WriteOperation
    public @Nullable Map<String, Object> change(
            @Selector String name,
            @org.springframework.lang.Nullable @Nullable String limits,
            @org.springframework.lang.Nullable @Nullable String plan,
            @org.springframework.lang.Nullable @Nullable String reset) {
        try {
            if (limits != null && reset == null) {
                enforcer.changeLimits(
                        name,
                        plan,
                        Arrays.stream(limits.split(",", -1)).map(Limit::parse).toList());
            } else if (reset != null && limits == null && plan == null) {
                enforcer.reset(name, reset);
            } else {
                throw new IllegalArgumentException("send {\"limits\": \"100/60s,5000/1d\"}, with a \"plan\" if it is"
                        + " for one, or {\"reset\": \"address:203.0.113.7\"}");
            }
        } catch (IllegalArgumentException e) {
            throw new InvalidEndpointRequestException(e.getMessage(), e.getMessage(), e);
        }
        return rule(name);
    }

    private Map<String, Object> describe(HttpRule rule) {
        Map<String, Object> plans = new LinkedHashMap<>();
        rule.plans().keySet().forEach(plan -> plans.put(plan, limits(rule, plan)));
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("name", rule.name());
        facts.put("key", rule.keys());
        facts.put("limits", limits(rule, null));
        facts.put("plans", plans);
        facts.put("cost", rule.cost());
        facts.put("dryRun", rule.dryRun());
        facts.putAll(tallies.describe(rule.name()));
        return facts;
    }

    private List<String> limits(HttpRule rule, @Nullable String plan) {
        return enforcer.limits(rule.name(), plan).stream().map(Limit::toString).toList();
    }
}
