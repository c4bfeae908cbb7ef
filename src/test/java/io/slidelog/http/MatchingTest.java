package io.slidelog.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which requests a rule covers, and what it calls their clients. */
class MatchingTest {
    private static Enforcer enforcer(HttpRule.Builder rule) {
        return Enforcer.builder(Rules.of(rule.limits("9/1h").build())).build();
    }

    private static HttpRule.Builder rule() {
        return HttpRule.builder("r");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /api/x         | /api/x                  | true
            /api/x         | /api//x                 | true
            /api/x         | //api/x/                | true
            /api/x         | /api;c=d/x;a=b          | true
            /api/x         | /%61pi/x                | true
            /api/x         | /api%2Fx                | true
            /api/x         | /./y/../api/x           | true
            /api/x         | /y/%2e%2e;a/api/x       | true
            /api/x         | /../api/x?a=/../b       | true
            /api/x         | http://example.com/api/x| true
            /api/x         | HTTP://example.com/api/x| true
            /api/x         | /api\\x                 | true
            /api/x         | /api/x#y                | true
            /api/x         | /api/x/                 | true
            /api/x         | /api/x/.                | true
            /api/x         | /api/x/..               | false
            /{a}-{b}/x     | /1-2-3/x                | true
            /{a}-{b}/x     | /-2/x                   | false
            /a*b*c         | /abc                    | true
            /ab*bc         | /abc                    | false
            /api/x         | /%2561pi/x              | false
            /api/x         | /API/x                  | false
            /api/x         | /api/xy                 | false
            /api/x         | /api/x/y                | false
            /api/x         | /?/api/x                | false
            /api/**        | /api                    | true
            /api/**        | /api/a/b                | true
            /api/**        | /api/../other           | true
            /api/**        | /api/100%               | true
            /api/**        | /apiary                 | false
            /api/**        | /api/.hidden/x          | true
            /api/**        | /.well-known/api        | false
            /aXb/**        | /aYb/x                  | false
            /api/{*rest}   | /api/a/b                | true
            /**            | /                       | true
            /              | /a                      | false
            /files/*       | /files/                 | true
            /files/*       | /files/a%2Fb            | true
            /files/*       | /files/a%0Ab            | true
            /files/*       | /files/a/b              | false
            /files/*.pdf   | /files/a.pdf            | true
            /files/*.pdf   | /files/aXpdf            | false
            /users/{id}/x  | /users/7/x              | true
            /users/{id}    | /users/                 | false
            /a+b/café      | /a+b/caf%C3%A9          | true
            """)
    void noSpellingOfAPathSlipsPast(String pattern, String path, boolean covered) {
        assertThat(enforcer(rule().paths(pattern)).covers(Visit.get(path))).isEqualTo(covered);
    }

    @ParameterizedTest
    @CsvSource({
        "/shop, /shop/login, true",
        "/shop, /%73hop;a/login, true",
        "/shop, /shop/../shop/login, true",
        "/x/../shop, /x/../shop/login, true",
        "/shop, /shop/other, false",
        "/shop, /other, true",
        "/shop?, /shop?/login, true",
        "/shop?, /shop?/other, false",
        "/shop#, /shop#/login, true",
        "/shop;, /shop;/login, true",
        "/a%, /a%/login;b, true",
        "/shop/, /shop/login, true",
        "/.., /../login, true",
        "'', /shop/login, false"
    })
    void pathsLieBelowTheContext(String context, String path, boolean covered) {
        assertThat(enforcer(rule().paths("/login")).covers(Visit.get(path).within(context)))
                .isEqualTo(covered);
    }

    @ParameterizedTest
    @CsvSource({"post, POST, true", "POST, GET, false", "GET, HEAD, true", "HEAD, GET, false"})
    void methodsNarrowARule(String listed, String sent, boolean covered) {
        assertThat(enforcer(rule().methods(listed)).covers(new Visit(sent, "/")))
                .isEqualTo(covered);
    }

    @Test
    void onlyARuleThatNamesOptionsCoversAPreflight() {
        Visit preflight = new Visit("OPTIONS", "/").with("Access-Control-Request-Method", "PUT");

        assertThat(enforcer(rule()).covers(preflight)).as("without Origin").isTrue();
        preflight.with("Origin", "https://example.com");
        assertThat(enforcer(rule()).covers(preflight)).isFalse();
        assertThat(enforcer(rule().methods("OPTIONS")).covers(preflight)).isTrue();
        assertThat(enforcer(rule()).covers(new Visit("OPTIONS", "/"))).isTrue();
        assertThat(enforcer(rule()).covers(Visit.get("/").with("Access-Control-Request-Method", "PUT")))
                .isTrue();
    }

    /** These names are in users' Redis keys. */
    @ParameterizedTest
    @CsvSource({
        "address, 203.0.113.7:4711, address:203.0.113.7",
        "address, 010.001.000.255, address:10.1.0.255",
        "address, 2001:DB8:0:1ff::1, address:2001:db8:0:100::/56",
        "address, [2001:db8::1]:80, address:2001:db8::/56",
        "address, ::1, address:::/56",
        "address, 64:ff9b::c633:6401, address:198.51.100.1",
        "address, 64:ff9b::c633:6402, address:198.51.100.2",
        "address, 64:ff9b:1:c633:64:100::, address:64:ff9b:1:c633:64:100:0:0",
        "address, face.cafe,",
        "address, 1:2:3,",
        "address, 255.254.253.0, address:255.254.253.0",
        "address, 1.2.3.256,",
        "address, 1.2.3.,",
        "address, .1.2.3,",
        "address, 1..2.3,",
        "address, 1.2.3.4.5,",
        "address, 1.2.3./,",
        "address, 1.2.3.:,",
        "user, , user:abc",
        "global, , global",
        "header:X-Api-Key, , header:x-api-key:sha256=ba7816bf8f01cfea414140de5dae2223"
    })
    void aClientIsNamedByKindAndNeverByItsSecret(String key, String peer, String client) {
        Visit visit = Visit.get("/").from(peer).as("abc").with("x-api-key", "abc");
        Admission admission = enforcer(rule().key(key)).admit(visit);
        admission.authenticated(visit);

        assertThat(admission.rulings().get(0).client()).isEqualTo(client);
    }

    @Test
    void aTranslatedAddressIsNoTrustedProxy() {
        ClientAddresses addresses = ClientAddresses.direct().trusting("10.0.0.0/8");

        assertThat(addresses.keyOf(addresses.clientOf(
                        Visit.get("/").from("64:ff9b::10.0.0.1").with("X-Forwarded-For", "192.0.2.1"))))
                .isEqualTo(0x0a000001L);
    }

    @Test
    void googlesLoadBalancerMustBeTrustedByItsPublicAddressToo() {
        Visit visit = Visit.get("/").from("35.191.0.1").with("X-Forwarded-For", "203.0.113.7,192.0.2.80");
        ClientAddresses frontEnds = ClientAddresses.direct().trusting("35.191.0.0/16");

        assertThat(frontEnds.clientOf(visit)).hasToString("192.0.2.80");
        assertThat(frontEnds.trusting("192.0.2.80").clientOf(visit)).hasToString("203.0.113.7");
    }
}
