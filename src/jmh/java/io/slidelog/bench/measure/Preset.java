package io.slidelog.bench.measure;

import io.slidelog.bench.results.Cell.Sweep;
import java.util.EnumSet;
import java.util.Set;

/** How long a run takes, and so how much it can show. */
public enum Preset {
    /** Proves that everything works. Its figures mean nothing. */
    SMOKE(20_000, 1, 1, Effort.of(0.04, 0.03), Effort.of(0.02, 0.01)),
    /** Enough to choose by. */
    STANDARD(1_000_000, 3, 3, Effort.of(0.3, 0.5), Effort.of(0.15, 0.12)),
    /** For publishing: 45 s of each design on the headline cell, and the sweeps. */
    FULL(1_000_000, 4, 3, new Effort(1, true, 11.25, 3, Integer.MAX_VALUE, 120), Effort.of(0.2, 0.2));

    private final int requests;
    final int headlineForks;
    final int forks;
    final Effort headline;
    final Effort other;

    Preset(int requests, int headlineForks, int forks, Effort headline, Effort other) {
        this.requests = requests;
        this.headlineForks = headlineForks;
        this.forks = forks;
        this.headline = headline;
        this.other = other;
    }

    /** Requests per sample. */
    public int requests() {
        return requests;
    }

    /** Enough for {@code mpmc-queue} to hold a key for each request. */
    public long heapBytes() {
        return pick(512L << 20, 4L << 30, 4L << 30);
    }

    /** What it measures unless told otherwise. */
    public Set<Measure> measures() {
        return this == FULL ? EnumSet.allOf(Measure.class) : EnumSet.complementOf(EnumSet.of(Measure.PAUSE));
    }

    /** What it sweeps over unless told otherwise. */
    public Set<Sweep> sweeps() {
        return this == FULL ? EnumSet.complementOf(EnumSet.of(Sweep.NONE)) : EnumSet.noneOf(Sweep.class);
    }

    <T> T pick(T smoke, T standard, T full) {
        return switch (this) {
            case SMOKE -> smoke;
            case STANDARD -> standard;
            case FULL -> full;
        };
    }
}
