package io.slidelog.upstream;

import static io.slidelog.upstream.VirtualTime.MILLISECOND;
import static io.slidelog.upstream.VirtualTime.SECOND;

import io.slidelog.upstream.StrictQuota.Algorithm;
import io.slidelog.upstream.StrictQuota.Answer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A vendor's limiter that forgives nothing, with the headers that its documents give. Times are nanoseconds since 1970. */
final class VendorServer {
    private final Vendor vendor;
    private final Algorithm algorithm;
    private final int limit;
    private final long window;
    private final Map<String, Meter> meters = new HashMap<>();
    private Meter tokens;
    long admitted;
    int refused;
    long tokensAdmitted;

    VendorServer(Vendor vendor, Algorithm algorithm, int limit, int seconds) {
        this.vendor = vendor;
        this.algorithm = algorithm;
        this.limit = limit;
        window = seconds * SECOND;
        tokens = new Meter(100_000_000);
    }

    VendorServer tokensPerWindow(long amount) {
        tokens = new Meter(amount);
        return this;
    }

    synchronized Answer arrive(String path, long cost, long now) {
        String resource = path.startsWith("/search") ? "search" : "core";
        Meter meter = meters.computeIfAbsent(
                switch (vendor) {
                    case GITHUB -> resource;
                    case DISCORD -> path.split("/", -1)[2];
                    case X -> path.replaceAll("\\d", "");
                    default -> "";
                },
                name -> new Meter(limit));
        long wait = Math.max(meter.waitFor(1, now), tokens.waitFor(cost, now));
        if (wait == 0) {
            meter.take(1, now);
            tokens.take(cost, now);
            admitted++;
            tokensAdmitted += cost;
        } else {
            refused++;
        }
        List<String> lines = new ArrayList<>(headers(meter, resource, wait > 0, now));
        lines.add("Date:"
                + DateTimeFormatter.RFC_1123_DATE_TIME.format(
                        Instant.ofEpochSecond(now / SECOND).atOffset(ZoneOffset.UTC)));
        if (wait > 0 && vendor != Vendor.GITHUB && vendor != Vendor.X) {
            lines.add("Retry-After:" + up(wait, SECOND) + (vendor == Vendor.SHOPIFY ? ".0" : ""));
        }
        return new Answer(
                wait == 0 ? 200 : vendor == Vendor.GITHUB ? 403 : 429, Script.headers(lines.toArray(String[]::new)));
    }

    private List<String> headers(Meter meter, String resource, boolean refusal, long now) {
        long left = meter.left();
        long reset = meter.untilReset(now);
        long seconds = up(reset, SECOND);
        long epoch = up(now + reset, SECOND);
        String policy = "RateLimit-Policy:" + limit + ";w=" + window / SECOND;
        String draft7 = "RateLimit:limit=" + limit + ", remaining=" + left + ", reset=" + seconds;
        return switch (vendor) {
            case COMMON -> three("X-RateLimit-", left, seconds);
            case COMMON_EPOCH -> three("X-RateLimit-", left, epoch);
            case DRAFT_6 -> three("RateLimit-", left, seconds);
            case DRAFT_6_WITH_POLICY -> three("RateLimit-", left, seconds, policy);
            case DRAFT_7 -> List.of(draft7);
            case DRAFT_7_WITH_POLICY -> List.of(draft7, policy);
            case DRAFT_10 ->
                List.of(
                        "RateLimit-Policy:a;q=" + limit + ";w=" + window / SECOND,
                        "RateLimit:a;r=" + left + ";t=" + seconds);
            case GITHUB ->
                three(
                        "x-ratelimit-",
                        left,
                        epoch,
                        "x-ratelimit-used:" + (limit - left),
                        "x-ratelimit-resource:" + resource);
            case GITLAB -> three("RateLimit-", left, epoch, "RateLimit-Name:throttle_authenticated_api");
            case X -> three("x-rate-limit-", left, epoch);
            case DISCORD ->
                three(
                        "X-RateLimit-",
                        left,
                        epoch,
                        "X-RateLimit-Reset-After:" + up(reset, MILLISECOND) / 1000.0,
                        "X-RateLimit-Bucket:abcd1234",
                        refusal ? "X-RateLimit-Scope:user" : "Via:1.1 test");
            case OPENAI ->
                List.of(
                        "x-ratelimit-limit-requests:" + limit,
                        "x-ratelimit-remaining-requests:" + left,
                        "x-ratelimit-reset-requests:" + duration(reset),
                        "x-ratelimit-limit-tokens:" + tokens.size,
                        "x-ratelimit-remaining-tokens:" + tokens.left(),
                        "x-ratelimit-reset-tokens:" + duration(tokens.untilReset(now)));
            case ANTHROPIC ->
                three(
                        "anthropic-ratelimit-requests-",
                        left,
                        Instant.ofEpochSecond(epoch),
                        "anthropic-ratelimit-tokens-limit:" + tokens.size,
                        "anthropic-ratelimit-tokens-remaining:" + Math.round(tokens.left() / 1000.0) * 1000,
                        "anthropic-ratelimit-tokens-reset:"
                                + Instant.ofEpochSecond(up(now + tokens.untilReset(now), SECOND)));
            case SHOPIFY -> List.of("X-Shopify-Shop-Api-Call-Limit:" + (limit - left) + "/" + limit);
            case RIOT ->
                List.of(
                        "X-App-Rate-Limit:" + limit + ":" + window / SECOND,
                        "X-App-Rate-Limit-Count:" + (limit - left + (refusal ? 1 : 0)) + ":" + window / SECOND,
                        refusal ? "X-Rate-Limit-Type:application" : "Via:1.1 test");
        };
    }

    private List<String> three(String prefix, long left, Object reset, String... more) {
        List<String> lines = new ArrayList<>(
                List.of(prefix + "Limit:" + limit, prefix + "Remaining:" + left, prefix + "Reset:" + reset));
        lines.addAll(List.of(more));
        return lines;
    }

    private static String duration(long nanos) {
        long millis = up(nanos, MILLISECOND);
        return millis < 1000
                ? millis + "ms"
                : (millis < 60_000 ? "" : millis / 60_000 + "m") + millis % 60_000 / 1000.0 + "s";
    }

    private static long up(long nanos, long unit) {
        return (nanos + unit - 1) / unit;
    }

    /** One quota. {@link #waitFor} brings it up to date, so it is called first. */
    private final class Meter {
        final long size;
        private final ArrayDeque<long[]> expiryAndAmount = new ArrayDeque<>();
        private double spent;
        private long at;

        Meter(long size) {
            this.size = size;
        }

        long waitFor(long amount, long now) {
            if (algorithm == null) {
                spent = Math.max(0, spent - (double) (now - at) * size / window);
                at = now;
            }
            while (!expiryAndAmount.isEmpty() && expiryAndAmount.getFirst()[0] <= now) {
                spent -= expiryAndAmount.removeFirst()[1];
            }
            double over = spent + amount - size;
            return over <= 0 ? 0 : algorithm == null ? (long) Math.ceil(over * window / size) : untilReset(now);
        }

        void take(long amount, long now) {
            spent += amount;
            if (algorithm != null) {
                // GitHub and X keep a window's end in whole seconds.
                long start = vendor == Vendor.GITHUB || vendor == Vendor.X ? now - now % SECOND : now;
                long expiry =
                        switch (algorithm) {
                            case SLIDING -> now + window;
                            case FIXED ->
                                expiryAndAmount.isEmpty()
                                        ? start + window
                                        : expiryAndAmount.getFirst()[0];
                            case ALIGNED -> now - now % window + window;
                        };
                expiryAndAmount.add(new long[] {expiry, amount});
            }
        }

        long left() {
            return (long) (size - spent);
        }

        long untilReset(long now) {
            if (algorithm == null) {
                return (long) Math.ceil(spent * window / size);
            }
            return expiryAndAmount.isEmpty() ? 0 : expiryAndAmount.getFirst()[0] - now;
        }
    }
}
