package io.slidelog.spring;

import java.util.List;
import java.util.Map;

/**
 * The shape of an item of {@code slidelog.rules}, for completion in an IDE. Boot's metadata can describe a list's items
 * only by naming a class. No instance is ever made.
 *
 * @param name The rule's name, which appears in response fields, meters and Redis keys.
 * @param paths The paths that it covers, such as /api/**; all by default.
 * @param methods The methods that it covers; all by default.
 * @param key The first that a request has is charged: address (the default), header:NAME, user or global.
 * @param whenNoKey What becomes of a request with none of the keys: refuse (the default) or allow.
 * @param limits The limits that all hold, such as 60/60s.
 * @param plans Other limits for some clients, by plan name.
 * @param planBy What chooses a plan: resolver (the default, a PlanResolver bean) or role.
 * @param cost The permits that a request takes; 1 by default.
 * @param refundOn The statuses that give the charge back, such as 2xx or 304.
 * @param dryRun Whether refusals are only counted and logged.
 */
record RuleProperties(
        String name,
        List<String> paths,
        List<String> methods,
        List<String> key,
        String whenNoKey,
        List<String> limits,
        Map<String, List<String>> plans,
        String planBy,
        int cost,
        List<String> refundOn,
        boolean dryRun) {}
