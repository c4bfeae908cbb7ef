package io.slidelog.upstream;

import io.slidelog.Limit;
import io.slidelog.upstream.Announcement.Policy;
import io.slidelog.upstream.Announcement.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The limits of one host, or of one method on a host. Not thread-safe.
 *
 * <p>A scope is <em>probing</em> (one request out at a time, until a reply tells the limits and counts), <em>open</em>
 * (it trusts its own count), or <em>paused</em> by a 429, after which it probes again. Replies come in any order, so
 * each carries its permit's serial: one from before the last 429 cannot end the probing or give a count, and one from
 * before the last announcement cannot bring back old limits.
 */
final class Scope {
    private static final long FIRST_BACKOFF_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_BACKOFF_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long TIMER_SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** After so many errors without limit headers we conclude that there are no limits to learn. */
    private static final int MOST_VAIN_PROBES = 3;

    private static final long NONE = -1;

    final String name;

    /** For a host: whether any reply has announced a method's limit. */
    boolean limitsMethods;

    /** The callers in the queue who need this scope. */
    int waiters;

    private final boolean spread;
    private List<Window> windows = List.of();
    private int inFlight;

    private boolean probing;
    private long probe = NONE;
    private int vainProbes;

    private long lastIssued;
    private long lastBeforeRefusal;
    private long lastAnnouncer;

    private long pausedUntil;
    private long backoffNanos;

    /** When the last request was due, for spreading. */
    private long lastSlot = Long.MIN_VALUE / 2;

    /** What is left of a quota whose window the server has not told, or {@link #NONE}; and when there will be more. */
    private long allowance = NONE;

    private long allowanceUntil;

    Scope(String name, List<Limit> given, boolean probing, boolean spread) {
        this.name = name;
        this.probing = probing;
        this.spread = spread;
        adopt(given.stream().map(limit -> new Policy("", limit)).toList());
    }

    /** Whether a request may go now. */
    boolean hasRoom(long now) {
        if (readyAt(now) > now || allowance == 0 || (probing && probe != NONE)) {
            return false;
        }
        for (Window window : windows) {
            if (window.room(inFlight) <= 0) {
                return false;
            }
        }
        return true;
    }

    /** The earliest time at which a request might go. If that is now and there is no room, it waits for a reply. */
    long readyAt(long now) {
        advance(now);
        long ready = Math.max(now, pausedUntil);
        for (Window window : windows) {
            ready = Math.max(ready, window.readyAt(now, inFlight));
        }
        if (allowance == 0) {
            ready = Math.max(ready, allowanceUntil);
        }
        return spread ? Math.max(ready, lastSlot + interval()) : ready;
    }

    private void advance(long now) {
        // Ask the server again only with nothing in flight: its count might or might not include those.
        for (Window window : windows) {
            window.expire(now);
            if (inFlight == 0 && window.dropStaleForeign(now)) {
                probing = true;
            }
        }
        if (inFlight == 0 && allowance == 0 && allowanceUntil <= now) {
            allowance = NONE;
            probing = true;
        }
    }

    private long interval() {
        long interval = 0;
        for (Window window : windows) {
            interval = Math.max(interval, window.nanos / window.limit().permits());
        }
        return interval;
    }

    void take(long serial, long now) {
        inFlight++;
        lastIssued = serial;
        if (probing) {
            probe = serial;
        }
        if (allowance > 0) {
            allowance--;
        }
        // Timers fire a little late. Keep to the schedule then, or the delays would add up to lost quota.
        long due = lastSlot + interval();
        lastSlot = due <= now && now - due <= Math.max(interval() / 10, TIMER_SLACK_NANOS) ? due : now;
    }

    /** Ends a request's flight. If charged, it holds its place for one window from {@code now}. */
    void land(long serial, long now, boolean charged) {
        inFlight--;
        if (probe == serial) {
            probe = NONE;
        }
        if (charged) {
            for (Window window : windows) {
                window.expire(now);
                window.add(now, 1);
            }
        }
    }

    /** Takes the limits from a reply. Comes before {@link #land}, so that new windows are charged too. */
    void learn(long serial, Announcement announced) {
        if (!announced.policies().isEmpty() && serial > lastAnnouncer) {
            lastAnnouncer = serial;
            adopt(announced.policies());
        }
    }

    private void adopt(List<Policy> policies) {
        List<Window> adopted = new ArrayList<>(policies.size());
        for (Policy policy : policies) {
            Window window = named(policy.name());
            if (window != null && window.limit().window().equals(policy.limit().window())) {
                window.resize(policy.limit());
            } else {
                window = new Window(policy);
                closestTo(window.nanos).ifPresent(window::inherit);
            }
            adopted.add(window);
        }
        windows = adopted;
    }

    /** The shortest window that remembers so long, or else the one that remembers longest. */
    private Optional<Window> closestTo(long nanos) {
        Comparator<Window> byLength = Comparator.comparingLong(window -> window.nanos);
        return windows.stream()
                .filter(window -> window.nanos >= nanos)
                .min(byLength)
                .or(() -> windows.stream().max(byLength));
    }

    private @Nullable Window named(String policy) {
        for (Window window : windows) {
            if (window.name.equals(policy)) {
                return window;
            }
        }
        return null;
    }

    /** Takes in a reply that is no refusal by this scope. */
    void accepted(long serial, Announcement announced, boolean conclusive, long now) {
        if (serial <= lastBeforeRefusal) {
            return;
        }
        backoffNanos = 0;
        if (probing && (conclusive || ++vainProbes >= MOST_VAIN_PROBES)) {
            probing = false;
            vainProbes = 0;
        }
        sync(serial, announced, now);
        if (allowance == NONE) {
            announced.usages().stream()
                    .filter(usage -> usage.remaining() && named(usage.name()) == null)
                    .min(Comparator.comparingLong(Usage::amount).thenComparingLong(usage -> -usage.resetNanos()))
                    .ifPresent(tightest -> {
                        allowance = Math.max(0, tightest.amount() - inFlight);
                        allowanceUntil = now + tightest.resetNanos();
                    });
        }
    }

    /** Takes in a 429 by this scope, which pauses it for {@code pauseNanos} or, if that is zero, for a backoff. */
    void refused(long serial, Announcement announced, long pauseNanos, long now, RandomGenerator random) {
        // A burst of requests that all meet the same refusal is one step of the backoff, not many.
        if (serial > lastBeforeRefusal || backoffNanos == 0) {
            backoffNanos = Math.min(LONGEST_BACKOFF_NANOS, Math.max(FIRST_BACKOFF_NANOS, 2 * backoffNanos));
        }
        long pause = pauseNanos > 0 ? pauseNanos : random.nextLong(backoffNanos / 2, backoffNanos + 1);
        pausedUntil = Math.max(pausedUntil, now + pause);
        lastBeforeRefusal = lastIssued;
        probing = true;
        vainProbes = 0;
        allowance = NONE;
        windows.forEach(Window::distrust);
        sync(serial, announced, now);
        for (Window window : windows) {
            window.reopenAt(pausedUntil, inFlight);
            // The count will be stale after the pause; the probe brings a new one.
            window.distrust();
        }
    }

    private void sync(long serial, Announcement announced, long now) {
        for (Usage usage : announced.usages()) {
            Window window = named(usage.name());
            if (window != null) {
                window.expire(now);
                window.sync(usage, serial, lastIssued, now, inFlight);
            }
        }
    }

    /**
     * Whether forgetting this scope cannot lead to a 429. If its successor is sure to probe, spending that the server
     * counts for us may be forgotten too, as long as there is room for the probe.
     */
    boolean forgettable(long now, boolean successorProbes) {
        if (waiters > 0 || inFlight > 0 || readyAt(now) > now) {
            return false;
        }
        for (Window window : windows) {
            if (window.room(0) < window.limit().permits() && !(successorProbes && window.synced())) {
                return false;
            }
        }
        return true;
    }

    Map<Limit, Long> remaining(long now) {
        advance(now);
        Map<Limit, Long> remaining = new LinkedHashMap<>();
        windows.forEach(window -> remaining.merge(window.limit(), Math.max(0, window.room(inFlight)), Math::min));
        return Collections.unmodifiableMap(remaining);
    }
}
