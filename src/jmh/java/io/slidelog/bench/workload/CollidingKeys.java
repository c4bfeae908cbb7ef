package io.slidelog.bench.workload;

import java.math.BigInteger;

/** Runs common unseeded hashes backwards, from values that fall in one place of a table. */
final class CollidingKeys {
    private static final long[] SPLIT_MIX = {inverse(0x94d049bb133111ebL), inverse(0xbf58476d1ce4e5b9L)};
    private static final long[] MURMUR = {inverse(0xc4ceb9fe1a85ec53L), inverse(0xff51afd7ed558ccdL)};
    private static final long FIBONACCI = inverse(WorkloadKeys.GOLDEN);

    private CollidingKeys() {}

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
