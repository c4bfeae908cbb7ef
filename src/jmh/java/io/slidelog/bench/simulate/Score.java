package io.slidelog.bench.simulate;

import io.slidelog.bench.page.Words;

/**
 * A phase in three ratios. They are rounded here, once, so that every table and every verdict rests on the figures that
 * the reader sees.
 *
 * @param goodput successes over the capacity, or over the calls offered if those are fewer
 * @param p99 the p99 of admitted calls over the unloaded p99
 * @param rejected the share of the calls offered
 */
record Score(double goodput, double p99, double rejected) {
    static final double GOODPUT_TARGET = 0.9;
    static final double P99_TARGET = 2;

    Score {
        goodput = Math.rint(1000 * goodput) / 1000;
        p99 = Math.rint(100 * p99) / 100;
    }

    boolean meetsGoodput() {
        return goodput >= GOODPUT_TARGET;
    }

    boolean meetsP99() {
        return p99 <= P99_TARGET;
    }

    boolean meetsTarget() {
        return meetsGoodput() && meetsP99();
    }

    /** Whether it is ahead by a point of goodput or a twentieth of p99, and not behind by as much in the other. */
    boolean beats(Score other) {
        return goodput >= other.goodput - 0.01
                && p99 <= 1.05 * other.p99
                && (goodput >= other.goodput + 0.01 || p99 <= 0.95 * other.p99);
    }

    String inWords() {
        return Words.percent(goodput) + ", " + Words.times(p99);
    }
}
