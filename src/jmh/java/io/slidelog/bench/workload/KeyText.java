package io.slidelog.bench.workload;

import java.util.HexFormat;

/** Spells a client's key as a service would meet it. Different keys get different text. */
public final class KeyText {
    private KeyText() {}

    /** A dotted address for an even key of 32 bits, and otherwise an API key of 40 hexadecimal digits. */
    public static void append(long key, StringBuilder text) {
        if (key % 2 == 0 && key >>> Integer.SIZE == 0) {
            text.append(key >>> 24).append('.').append(key >>> 16 & 255).append('.');
            text.append(key >>> 8 & 255).append('.').append(key & 255);
        } else {
            long first = key * WorkloadKeys.GOLDEN;
            long second = Long.reverse(first) * WorkloadKeys.GOLDEN;
            HexFormat hex = HexFormat.of();
            text.append(hex.toHexDigits(first)).append(hex.toHexDigits(second));
            text.append(hex.toHexDigits(Long.hashCode(first + second)));
        }
    }
}
