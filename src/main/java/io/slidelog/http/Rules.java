package io.slidelog.http;

import io.slidelog.internal.Arguments;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One description of a service's limits: its rules, how it finds a client's address, and how it answers. Every rule that
 * matches a request must allow it, and a request that one refuses is charged to none. Instances are immutable.
 */
public final class Rules {
    private final List<HttpRule> list;
    private final ClientAddresses addresses;
    private final Set<QuotaFields> fields;
    private final RefusalBody body;

    private Rules(List<HttpRule> list, ClientAddresses addresses, Set<QuotaFields> fields, RefusalBody body) {
        this.list = list;
        this.addresses = addresses;
        this.fields = fields;
        this.body = body;
    }

    /** These rules, asked in this order, with no trusted proxy, draft 10's fields and refusals in plain text. */
    public static Rules of(HttpRule... rules) {
        Set<String> names = new HashSet<>();
        for (HttpRule rule : Arguments.notNull("rules", rules)) {
            if (!names.add(Arguments.notNull("rule", rule).name())) {
                throw new IllegalArgumentException("two rules are named '" + rule.name() + "': rename one");
            }
        }
        return new Rules(List.of(rules), ClientAddresses.direct(), Set.of(QuotaFields.DRAFT_10), RefusalBody.TEXT);
    }

    /**
     * Reads the settings under {@code slidelog} in an application's configuration, and ignores the rest.
     *
     * @param layers each a parsed YAML document, or flat properties such as {@code slidelog.rules[0].name}. As in Spring
     *     Boot, a later layer replaces a whole setting of an earlier one, and so all of its rules.
     * @throws IllegalArgumentException for an unknown setting or a bad value; the message names the rule and the cure
     */
    public static Rules from(List<? extends Map<String, ?>> layers) {
        return RulesReader.read(Arguments.notNull("layers", layers));
    }

    /** The same rules, finding clients' addresses in this way. */
    public Rules withAddresses(ClientAddresses addresses) {
        return new Rules(list, Arguments.notNull("addresses", addresses), fields, body);
    }

    /** The same rules, telling clients their quota in these fields, or in none. */
    public Rules withFields(QuotaFields... fields) {
        return new Rules(list, addresses, QuotaFields.setOf(fields), body);
    }

    /** The same rules, refusing with this body. */
    public Rules withBody(RefusalBody body) {
        return new Rules(list, addresses, fields, Arguments.notNull("body", body));
    }

    /** The rules, in the order given. */
    public List<HttpRule> list() {
        return list;
    }

    /** The body of a refusal, unless the service writes its own. */
    public RefusalBody body() {
        return body;
    }

    ClientAddresses addresses() {
        return addresses;
    }

    Set<QuotaFields> fields() {
        return fields;
    }
}
