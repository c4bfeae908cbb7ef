package io.slidelog.adaptive;

/** Gathers one generation's samples into windows, and moves the limit as each closes. Not thread-safe. */
final class Learner {
    private final AdaptiveSettings settings;
    private final LearningRule rule;
    private int limit;
    private SampleWindow window = new SampleWindow();
    private boolean started;
    private long windowStart;
    private double latency;
    private double throughput;
    /**
     * Half the samples that the last precise window needed. Where one call in ten is slow, a short run without any looks
     * precise, and far too fast.
     */
    private long samplesExpected;

    Learner(AdaptiveSettings settings) {
        this.settings = settings;
        rule = LearningRule.of(settings.algorithm(), settings.limits());
        limit = settings.limits().initial();
    }

    int limit() {
        return limit;
    }

    long latencyNanos() {
        return Math.round(latency);
    }

    double throughput() {
        return throughput;
    }

    /** Learns from a call that was admitted as one of {@code inFlight}, and returns whether it was a sample. */
    boolean learn(Outcome outcome, long start, long end, int inFlight) {
        boolean clockSteppedBack = end - start < 0;
        if (outcome == Outcome.LOCAL_DROP || outcome == Outcome.IGNORED || clockSteppedBack) {
            return false;
        }
        // Idle time before a window's first call does not count towards its minimum time.
        if (!started || (window.samples() == 0 && start - windowStart > 0)) {
            windowStart = start;
            started = true;
        } else if (end - windowStart < 0) {
            windowStart = end;
        }
        long elapsed = end - windowStart;
        window.addSample(inFlight, elapsed);
        record(outcome, Math.max(1, end - start));
        if (isDue(elapsed)) {
            update();
            window = new SampleWindow();
            windowStart = end;
        }
        return true;
    }

    private void record(Outcome outcome, long nanos) {
        if (outcome == Outcome.OVERLOAD || nanos > settings.slowNanos()) {
            window.addOverload(nanos);
        } else if (outcome == Outcome.SUCCESS) {
            window.addLatency(nanos);
        } else {
            window.addFailure();
            if (latency > 0 && (double) nanos > latency) {
                window.addLatency(nanos);
            }
        }
    }

    private boolean isDue(long elapsed) {
        return elapsed >= settings.sampling().minNanos()
                && window.samples() >= settings.sampling().minSamples()
                && window.spansTwoCalls()
                && (window.isOverloaded()
                        || !rule.needsPrecision()
                        || (window.samples() >= samplesExpected && window.isPrecise()));
    }

    private void update() {
        if (rule.needsPrecision() && !window.isOverloaded() && window.hasLatency()) {
            samplesExpected = window.samplesForPrecision() / 2;
        }
        int wanted = window.isOverloaded() ? rule.backOff(limit, window) : rule.next(limit, window);
        if (window.mostlyFailed()) {
            wanted = Math.min(wanted, limit);
        }
        limit = settings.limits().clamp(settings.steps().clamp(limit, wanted));
        throughput = window.throughput();
        if (window.hasLatency()) {
            latency = window.latency();
        }
    }
}
