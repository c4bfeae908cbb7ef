package io.slidelog.upstream;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One quota as the server counts it: so much is left until its reset. Not thread-safe.
 *
 * <p>Replies come in any order, so until the reset the lowest count is the newest, and it includes every request that has
 * been answered. What we may send is that count less the requests in flight. A reply to a request that was sent after the
 * reset begins a new <em>period</em>, and only its count may be higher than ours. A reset does not say how much comes
 * back, so if nothing is left by then, one request goes and asks.
 *
 * <p>A token bucket need not be waited out, since it fills evenly from each count to its limit at its reset. Servers that
 * copy a bucket's headers often count in fixed windows, though. So we rely on the refill only while the reset is further
 * off than it was when less was spent, which is never so within a window.
 */
final class Countdown {
    /** Calls differ, so one that names no cost needs room for so many typical ones. */
    private static final int GUESS_MARGIN = 2;

    /** The typical cost of a call is taken from about so many replies. */
    private static final int SAMPLES = 32;

    private final String unit;
    private final boolean countsRequests;
    private final InFlight inFlight;
    private final Crowd crowd;

    /** False until the first count, and again after a refusal. */
    private boolean known;

    private double left;
    private long leftAt;
    private long limit;

    /** What the period's first count leaves of requests. A later count may be of the next window, and show more. */
    private double budget;

    /** Permits up to this one were out when the count in {@link #left} came, so it may include them. */
    private long lastIncluded;

    /** When this period began, and the first and the last reset that its replies have told. */
    private long periodStart;

    private long firstReset;
    private long lastReset;
    private long longestResetNanos;

    /** The cost of the request that began the period, which is the least that its reset gives back. */
    private double firstCost;

    /** What has landed since the reset, which the next period's first count may leave out; and when the last did. */
    private double landedLate;

    private long landedAt;

    /** The count that showed the least spent. */
    private @Nullable Allowance fullest;

    private double refillPerNano;
    private long intervalNanos;

    /** What a call costs that names no cost: the fall in the count, over the replies that it took. */
    private double typical = 1;

    private double fall;
    private double samples;

    Countdown(String unit, InFlight inFlight, Crowd crowd) {
        this.unit = unit;
        this.inFlight = inFlight;
        this.crowd = crowd;
        countsRequests = unit.equals(Allowance.REQUESTS);
    }

    boolean hasRoom(Map<String, Long> cost, long now) {
        refill(now);
        if (!known) {
            return true;
        }
        if (inFlight.count() == 0 && now >= askAt(cost, now)) {
            return true;
        }
        // An old count says little when others spend too.
        boolean outdated = crowd.size(now) > 1 && refillPerNano == 0 && now >= lastReset;
        return !outdated && left >= needed(cost, now);
    }

    /** The earliest time at which there can be room. If that is now and there is none, it takes a reply. */
    long readyAt(Map<String, Long> cost, long now) {
        if (hasRoom(cost, now) || left >= neededAlone(cost, now)) {
            return now;
        }
        return refillPerNano > 0 ? filledTo(neededAlone(cost, now), now) : Math.max(now, askAt(cost, now));
    }

    /** When the refill alone makes room beside the requests in flight; now if there is room, or no refill. */
    long refilledAt(Map<String, Long> cost, long now) {
        return hasRoom(cost, now) || refillPerNano == 0
                ? now
                : filledTo(Math.min(needed(cost, now), (double) limit), now);
    }

    private long filledTo(double level, long now) {
        double wait = Math.min((level - left) * crowd.size(now) / refillPerNano, (double) (lastReset - now));
        return now + (long) Math.ceil(Math.max(0, wait));
    }

    long lastReset() {
        return known ? lastReset : 0;
    }

    /** The time between requests that makes the quota last. */
    long intervalNanos() {
        return intervalNanos;
    }

    /** What must be left for one more request, beside those in flight. */
    private double needed(Map<String, Long> cost, long now) {
        if (inFlight.count() == 0) {
            return neededAlone(cost, now);
        }
        return (roomFor(cost) + inFlight.cost(unit, roomFor(Map.of()))) * crowd.sharesInFlight(now);
    }

    /** A call that costs more than the whole quota goes when the quota is whole, and the server decides. */
    private double neededAlone(Map<String, Long> cost, long now) {
        double needed = roomFor(cost) * crowd.size(now);
        return limit > 0 ? Math.min(needed, (double) limit) : needed;
    }

    /** When one request may go whatever our count says. */
    private long askAt(Map<String, Long> cost, long now) {
        return refillPerNano == 0 && crowd.size(now) == 1 && roomFor(cost) <= left + firstCost ? firstReset : lastReset;
    }

    private double roomFor(Map<String, Long> cost) {
        return costOf(cost) * (countsRequests || cost.containsKey(unit) ? 1 : GUESS_MARGIN);
    }

    private double costOf(Map<String, Long> cost) {
        Long stated = cost.get(unit);
        return stated == null ? typical : (double) stated;
    }

    private void refill(long now) {
        if (refillPerNano > 0) {
            left = Math.min((double) limit, left + (now - leftAt) * refillPerNano / crowd.size(now));
            budget = limit;
        }
        leftAt = now;
    }

    /** Charges a request whose reply gave no count that we can use. */
    void spend(Permit permit, long now) {
        refill(now);
        left = Math.max(0, left - costOf(permit.cost));
        noteLanding(permit, now);
    }

    /**
     * Takes the count from a reply, whose request is no longer in flight.
     *
     * @param charged whether the request is still to be charged, which it is not if it had timed out
     */
    void hear(Allowance count, Permit permit, boolean charged, long lastIssued, long now) {
        refill(now);
        if (!known || permit.issuedAt >= firstReset) {
            beginPeriod(count, permit, now);
            lastIncluded = lastIssued;
        } else if (permit.issuedAt < periodStart) {
            if (charged) {
                spend(permit, now);
            }
            return;
        } else {
            lower(count, permit, charged, lastIssued, now);
        }
        limit = count.limit;
        longestResetNanos = Math.max(longestResetNanos, resetNanos(count));
        crowd.lastsAtLeast(longestResetNanos);
        learnRefill(count, permit);
        if (countsRequests) {
            intervalNanos = count.resetNanos / Math.max(1, refillPerNano > 0 ? count.spent() : count.left + 1);
        }
    }

    private void beginPeriod(Allowance count, Permit permit, long now) {
        if (!countsRequests && samples == 0) {
            typical = Math.max(1, Math.min(count.spent(), count.left));
        }
        firstCost = costOf(permit.cost);
        // Much is spent although the window is young. Where the window is known, its log tells this more exactly.
        if (count.policy() == null
                && count.spent() > firstCost + inFlight.cost(unit, typical)
                && 2 * count.resetNanos >= longestResetNanos) {
            crowd.suspect(now);
        }
        left = Math.max(0, count.left - (known && landedAt > permit.issuedAt ? landedLate : 0));
        budget = left;
        landedLate = 0;
        periodStart = known ? firstReset : 0;
        firstReset = now + resetNanos(count);
        lastReset = firstReset;
        known = true;
    }

    private void lower(Allowance count, Permit permit, boolean charged, long lastIssued, long now) {
        double drop = left - count.left;
        double ours =
                costOf(permit.cost) + inFlight.cost(unit, typical) + (count.label == null ? 0 : permit.host.ungrouped);
        double refilled = refillPerNano > 0 ? 1 + refillPerNano * (now - permit.issuedAt) : 0;
        // A stated cost is an estimate, so only a far greater fall points to others. A guessed one proves nothing.
        boolean others = count.limit == limit
                && (countsRequests
                        ? drop > ours + refilled
                        : permit.cost.containsKey(unit) && drop > 1.5 * ours + refilled);
        if (others) {
            crowd.notice(permit.serial, now);
        }
        if (!countsRequests) {
            // No estimate is subtracted: the count is what the call really cost.
            learnTypical(Math.max(0, drop));
        } else if (charged && permit.serial > lastIncluded) {
            left = Math.max(0, left - 1);
        }
        if (count.resetNanos > 0 && (count.left <= left || refillPerNano > 0)) {
            // Resets are rounded up, so the earliest is the best, unless this count is of another window.
            long reset = now + count.resetNanos;
            firstReset = others || count.limit != limit ? reset : Math.min(firstReset, reset);
            lastReset = Math.max(lastReset, reset);
        }
        if (count.left < left) {
            left = count.left;
            lastIncluded = lastIssued;
        }
        if (charged) {
            noteLanding(permit, now);
        }
        if (count.policy() != null && permit.serial > lastIncluded) {
            // The log of a known window does not believe more, so we can: it may be a sliding window that has moved on.
            left = count.left;
            budget = left;
            lastIncluded = lastIssued;
        }
    }

    private void noteLanding(Permit permit, long now) {
        if (countsRequests) {
            budget = Math.max(0, budget - 1);
            left = Math.min(left, budget);
        }
        landedAt = now;
        if (now > firstReset) {
            landedLate += costOf(permit.cost);
        }
    }

    private void learnTypical(double drop) {
        double kept = samples >= SAMPLES ? 0.5 : 1;
        fall = fall * kept + drop;
        samples = samples * kept + 1;
        typical = Math.max(1, Math.ceil(fall / samples));
    }

    private void learnRefill(Allowance count, Permit permit) {
        if (fullest == null
                || fullest.limit != count.limit
                || count.spent() <= Math.max((double) fullest.spent(), costOf(permit.cost))) {
            fullest = count;
        }
        if (!count.refills || count.limit <= 0) {
            refillPerNano = 0;
        } else if (count.window != null) {
            refillPerNano = (double) count.limit / count.window.toNanos();
        } else {
            refillPerNano = count.resetNanos > fullest.resetNanos ? (double) count.spent() / count.resetNanos : 0;
        }
    }

    /** If no reset is told, all that the count shows has left a known window by its end. */
    private static long resetNanos(Allowance count) {
        return count.resetNanos == 0 && count.window != null && !count.refills
                ? count.window.toNanos()
                : count.resetNanos;
    }

    /** After a refusal, the server's word on when to come back replaces all that we knew. */
    void forget() {
        known = false;
        fullest = null;
    }
}
