package io.slidelog.bench.plan;

import io.slidelog.bench.results.Cell.Sweep;
import java.util.EnumSet;
import java.util.Set;

/** How long a run takes, and so how much it can show. */
public enum Preset {
    /** Proves that everything works. Its figures mean nothing. */
    SMOKE,
    /** Enough to choose by. */
    STANDARD,
    /** For publishing: every cell of {@link #FULL} but the sweeps, for the contenders that matter in each. */
    EXTENDED,
    /** Everybody in every cell, 45 s of each design on the headline cell, and the sweeps. */
    FULL;

    /** Requests per sample. */
    public int requests() {
        return this == SMOKE ? 20_000 : 1_000_000;
    }

    /** Room for a key for each request, in all but the hungriest contenders. */
    public long heapBytes(int requests) {
        return this == SMOKE && requests <= requests() ? 128L << 20 : ((requests + 999_999L) / 1_000_000) << 30;
    }

    /** What it measures unless told otherwise. */
    public Set<Measure> measures() {
        Set<Measure> measures = EnumSet.allOf(Measure.class);
        if (this != FULL) {
            measures.remove(Measure.PAUSE);
        }
        if (this == STANDARD) {
            measures.remove(Measure.REDIS);
        }
        return measures;
    }

    /** What it sweeps over unless told otherwise. */
    public Set<Sweep> sweeps() {
        return this == FULL ? EnumSet.complementOf(EnumSet.of(Sweep.NONE)) : EnumSet.noneOf(Sweep.class);
    }

    /** The value for this preset. */
    public <T> T pick(T smoke, T standard, T extended, T full) {
        return switch (this) {
            case SMOKE -> smoke;
            case STANDARD -> standard;
            case EXTENDED -> extended;
            case FULL -> full;
        };
    }
}
