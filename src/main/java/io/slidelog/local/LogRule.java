package io.slidelog.local;

/** The sliding log. A word holds one permit, as the time at which it leaves the longest window. */
final class LogRule extends Rule {
    private final Windows windows;
    private final boolean onePerWindow;

    LogRule(Windows windows) {
        super(1, windows.fewestPermits, windows.nanos[0], windows.nanos[0]);
        this.windows = windows;
        onePerWindow = windows.permits[0] == 1;
    }

    @Override
    long charge(long word, long elapsed, int permits) {
        if (word <= elapsed) {
            return permits == 1 ? elapsed + longestLifeNanos : blank(elapsed);
        }
        return onePerWindow ? REFUSED : Slot.SEALED | word;
    }

    @Override
    Account account(long word, long base) {
        return word == 0 ? LogAccount.of(windows) : LogAccount.of(windows, base + word - longestLifeNanos);
    }
}
