package io.slidelog.http;

import org.jspecify.annotations.Nullable;

/** Chooses a client's plan, for the rules that have plans and do not choose by role. */
@FunctionalInterface
public interface PlanResolver {
    /**
     * Names the plan for a request. This may block, also under WebFlux. What it throws fails the request, and so does a
     * name that the rule does not have. The user is known only to a rule that has {@code user} among its keys, since any
     * other runs before authentication.
     *
     * @param rule the name of the rule that asks
     * @return one of that rule's plans, or null for the rule's own limits
     */
    @Nullable
    String plan(String rule, RuleRequest request);
}
