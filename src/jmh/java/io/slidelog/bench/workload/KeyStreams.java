package io.slidelog.bench.workload;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/**
 * Makes each workload's keys. The same seed gives the same keys on every JDK.
 *
 * @param trace an access log's keys; empty unless {@link Workload#TRACE} is to be asked for
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
public record KeyStreams(long seed, long[] trace) {
    private static final int ZIPF_CLIENTS = 100_000;
    private static final int CHURN_CLIENTS_AT_ONCE = 1_000;
    private static final long GOLDEN = 0x9e3779b97f4a7c15L;

    /**
     * The keys of {@code requests} requests, in order.
     *
     * @param clients how many take turns in {@link Workload#CYCLE}; the other workloads ignore it
     */
    public long[] keys(Workload workload, int requests, int clients) {
        UniformRandomProvider random = new SplitMix64(seed);
        IntToLongFunction key =
                switch (workload) {
                    case UNIFORM, RETURNING -> i -> random.nextLong() >>> Integer.SIZE;
                    case ZIPF -> {
                        DiscreteSampler rank = new RejectionInversionZipfSampler(random, ZIPF_CLIENTS, 1);
                        yield i -> address(rank.sample());
                    }
                    case HOT, HOT_OPEN -> i -> address(0);
                    case CHURN -> i -> address(i / 2 + random.nextInt(CHURN_CLIENTS_AT_ONCE));
                    case TRACE -> i -> trace[i % trace.length] + i / trace.length * GOLDEN;
                    case CYCLE -> i -> address(i % clients);
                    case SEQUENTIAL -> i -> i;
                    case HIGH_BITS -> i -> Long.reverse(i);
                    case COLLIDING -> Colliding::key;
                };
        long[] keys = new long[requests];
        Arrays.setAll(keys, key);
        return keys;
    }

    /** How many different keys there are. */
    public static int distinct(long[] keys) {
        long[] sorted = keys.clone();
        Arrays.sort(sorted);
        int count = 0;
        for (int i = 0; i < sorted.length; i++) {
            count += i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0;
        }
        return count;
    }

    /** A scattered IPv4 address. Every step is a bijection, so different clients never share one. */
    private long address(int client) {
        int mixed = client + Long.hashCode(seed * GOLDEN);
        mixed = (mixed ^ (mixed >>> 16)) * 0x85ebca6b;
        mixed = (mixed ^ (mixed >>> 13)) * 0xc2b2ae35;
        return Integer.toUnsignedLong(mixed ^ (mixed >>> 16));
    }

    /** Runs common unseeded hashes backwards, from values that fall in one place of a table. */
    private static final class Colliding {
        private static final long[] SPLIT_MIX = {inverse(0x94d049bb133111ebL), inverse(0xbf58476d1ce4e5b9L)};
        private static final long[] MURMUR = {inverse(0xc4ceb9fe1a85ec53L), inverse(0xff51afd7ed558ccdL)};
        private static final long FIBONACCI = inverse(GOLDEN);

        static long key(int index) {
            long n = index / 5 + 1L;
            long foldsToZero = (n << Integer.SIZE) | n;
            long zeroAtBothEnds = n << 22;
            return switch (index % 5) {
                case 0 -> foldsToZero;
                case 1 -> unSplitMix(foldsToZero);
                case 2 -> unSplitMix(zeroAtBothEnds);
                case 3 -> unshift(unshift(unshift(zeroAtBothEnds, 33) * MURMUR[0], 33) * MURMUR[1], 33);
                default -> zeroAtBothEnds * FIBONACCI;
            };
        }

        private static long unSplitMix(long hash) {
            return unshift(unshift(unshift(hash, 31) * SPLIT_MIX[0], 27) * SPLIT_MIX[1], 30);
        }

        /** Undoes {@code x ^ x >>> shift}, for shifts from 22 up. */
        private static long unshift(long value, int shift) {
            return value ^ (value >>> shift) ^ (value >>> shift >>> shift);
        }

        private static long inverse(long odd) {
            return BigInteger.valueOf(odd)
                    .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                    .longValue();
        }
    }
}
