package io.slidelog.upstream;

import io.slidelog.upstream.StrictQuota.Algorithm;

/** The APIs that {@link VendorServer} plays. */
enum Vendor {
    COMMON,
    COMMON_EPOCH,
    DRAFT_6,
    DRAFT_6_WITH_POLICY,
    DRAFT_7,
    DRAFT_7_WITH_POLICY,
    DRAFT_10,
    GITHUB,
    GITLAB,
    X,
    DISCORD,
    OPENAI,
    ANTHROPIC,
    SHOPIFY,
    RIOT;

    /** A server that counts as the vendor documents. */
    VendorServer server(int limit, int seconds) {
        boolean aligned = this == GITLAB || this == COMMON_EPOCH;
        return server(hasBucket() ? null : aligned ? Algorithm.ALIGNED : Algorithm.FIXED, limit, seconds);
    }

    boolean hasBucket() {
        return this == OPENAI || this == ANTHROPIC || this == SHOPIFY;
    }

    /** A server with the vendor's headers that counts in that way, or in a token bucket for null. */
    VendorServer server(Algorithm algorithm, int limit, int seconds) {
        return new VendorServer(this, algorithm, limit, seconds);
    }
}
