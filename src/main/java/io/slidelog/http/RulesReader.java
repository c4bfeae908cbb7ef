package io.slidelog.http;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Turns the settings under {@code slidelog} into rules. This is the one place that knows their names. */
final class RulesReader {
    private Rules rules = Rules.of();
    private ClientAddresses addresses = ClientAddresses.direct();

    private RulesReader() {}

    static Rules read(List<? extends Map<String, ?>> layers) {
        SettingTree settings = new SettingTree("slidelog");
        for (Map<String, ?> layer : layers) {
            SettingTree document = new SettingTree("");
            document.add(layer);
            settings.override(document.child("slidelog"));
        }
        try {
            return new RulesReader().read(settings);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("slidelog: " + e.getMessage(), e);
        }
    }

    private Rules read(SettingTree settings) {
        settings.read("rules", list -> rules = Rules.of(rules(list)));
        settings.read("trusted-proxies", it -> addresses = addresses.trusting(it.texts()));
        settings.read("forwarding-header", it -> addresses = addresses.forwardingHeader(it.text()));
        settings.read("ipv6-prefix", it -> addresses = addresses.ipv6Prefix(it.number()));
        settings.read("fields", it -> rules = rules.withFields(fields(it)));
        settings.read("body", it -> rules = rules.withBody(Spelling.constant("body", it.text(), RefusalBody.class)));

        // Whoever builds the limiters acts on these. They are checked here, so that a file is wrong or right
        // everywhere.
        settings.read("enabled", it -> it.isLastOf("false", "true"));
        settings.read("store", it -> it.isLastOf("local", "redis"));
        settings.read("when-down", it -> it.isLastOf("allow", "refuse", "local"));
        settings.read("key-prefix", SettingTree::text);

        settings.rejectUnread();
        return rules.withAddresses(addresses);
    }

    private static QuotaFields[] fields(SettingTree list) {
        return Arrays.stream(list.texts())
                .map(text -> Spelling.constant("fields", text, QuotaFields.class))
                .toArray(QuotaFields[]::new);
    }

    private static HttpRule[] rules(SettingTree list) {
        List<HttpRule> rules = new ArrayList<>();
        for (SettingTree item : list.items("rules: [{name: api, limits: [100/60s]}]")) {
            String which = "rules[" + item.name() + "]";
            try {
                String name = item.child("name").text();
                if (name.isEmpty()) {
                    throw new IllegalArgumentException("name is required. A profile or variable that sets any part of"
                            + " the rules replaces them all, so it must give each rule whole.");
                }
                which = "rule '" + name + "'";
                rules.add(rule(item));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("in " + which + ", " + e.getMessage(), e);
            }
        }
        return rules.toArray(HttpRule[]::new);
    }

    private static HttpRule rule(SettingTree item) {
        HttpRule.Builder rule = HttpRule.builder(item.child("name").text());
        item.read("name", SettingTree::text);
        item.read("paths", it -> rule.paths(it.someTexts()));
        item.read("methods", it -> rule.methods(it.someTexts()));
        item.read("key", it -> rule.key(it.someTexts()));
        item.read("when-no-key", it -> when(it.isLastOf("refuse", "allow"), rule::allowWithoutKey));
        item.read("limits", it -> rule.limits(it.texts()));
        item.read(
                "plans",
                it -> it.entries("plans: {pro: [1000/60s]}").forEach(plan -> rule.plan(plan.name(), plan.texts())));
        item.read("plan-by", it -> when(it.isLastOf("resolver", "role"), rule::planByRole));
        item.read("cost", it -> rule.cost(it.number()));
        item.read("refund-on", it -> rule.refundOn(it.texts()));
        item.read("dry-run", it -> when(it.isLastOf("false", "true"), rule::dryRun));
        item.rejectUnread();
        return rule.build();
    }

    private static void when(boolean chosen, Runnable setting) {
        if (chosen) {
            setting.run();
        }
    }
}
