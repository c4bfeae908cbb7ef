package io.slidelog.bench.workload;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/**
 * What workloads make their keys from. The same seed gives the same keys on every JDK.
 *
 * @param trace an access log's keys; empty unless {@link Workload#TRACE} is to be asked for
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
public record WorkloadKeys(long seed, long[] trace) {
    static final long GOLDEN = 0x9e3779b97f4a7c15L;

    /** So many untimed requests and then so many timed ones, where {@code keys} gives the key of the i-th of all. */
    static Traffic traffic(int untimed, int timed, IntToLongFunction keys) {
        long[] all = new long[untimed + timed];
        Arrays.setAll(all, keys);
        return new Traffic(Arrays.copyOf(all, untimed), Arrays.copyOfRange(all, untimed, all.length));
    }

    UniformRandomProvider random() {
        return new SplitMix64(seed);
    }

    IntToLongFunction anyAddress() {
        UniformRandomProvider random = random();
        return i -> random.nextLong() >>> Integer.SIZE;
    }

    IntToLongFunction equallyLikely(int clients) {
        UniformRandomProvider random = random();
        return i -> address(random.nextInt(clients));
    }

    IntToLongFunction zipf(int clients) {
        DiscreteSampler rank = new RejectionInversionZipfSampler(random(), clients, 1);
        return i -> address(rank.sample());
    }

    /** A scattered IPv4 address. Every step is a bijection, so different clients never share one. */
    long address(int client) {
        int mixed = client + Long.hashCode(seed * GOLDEN);
        mixed = (mixed ^ (mixed >>> 16)) * 0x85ebca6b;
        mixed = (mixed ^ (mixed >>> 13)) * 0xc2b2ae35;
        return Integer.toUnsignedLong(mixed ^ (mixed >>> 16));
    }
}
