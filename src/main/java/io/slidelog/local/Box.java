package io.slidelog.local;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** A key's log where the state is an {@link Account}: one reference, replaced by CAS. A closed box never changes. */
final class Box {
    /**
     * One version of the contents. Versions are compared by identity, so an equal copy still fails a racing CAS.
     *
     * @param seen the latest time that the account has been charged at
     */
    record Version(Account account, long seen, long expiry, boolean closed) {
        Version withClosed(boolean closed) {
            return new Version(account, seen, expiry, closed);
        }
    }

    private final AtomicReference<Version> current;

    Box(Version first) {
        current = new AtomicReference<>(first);
    }

    Version read() {
        return Objects.requireNonNull(current.get());
    }

    /**
     * Judges a request against {@code version}, which was read before the clock, and makes the answer stand.
     *
     * @return false if another thread changed the box first
     */
    @SuppressWarnings("ReferenceEquality")
    boolean decide(Version version, long now, int permits, Verdict verdict) {
        version.account().judge(now, verdict);
        if (verdict.charges()) {
            Account charged = version.account().charge(now, permits);
            return current.compareAndSet(version, new Version(charged, now, charged.expiry(), false));
        }
        // An answer that shows room must fail any writer that read an earlier time and has yet to write.
        return verdict.hasRoom() ? current.compareAndSet(version, version.withClosed(false)) : read() == version;
    }

    /** Closes the box if it has expired by {@code now}, and says whether it is both expired and closed. */
    boolean closeIfExpired(long now) {
        Version version = read();
        return version.expiry() - now <= 0
                && (version.closed() || current.compareAndSet(version, version.withClosed(true)));
    }
}
