package io.slidelog.http;

import io.slidelog.Keys;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An IP address in 128 bits, with IPv4 in its mapped form. Reading one never asks DNS: Java 17 has no such call, but it
 * treats text in brackets as an IPv6 literal or an error.
 */
record Ip(long high, long low) {
    private static final long MAPPED = 0xffffL << Integer.SIZE;
    private static final int LONGEST_IPV4 = 15;
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}:.]{2,45}");

    /** {@code [IPv6]}, {@code [IPv6]:port} or {@code IPv4:port}. RFC 7239 lets a name stand for the port. */
    private static final Pattern DRESSED = Pattern.compile("\\[([^\\]]++)](?::[\\w.-]++)?|([\\d.]++):[\\w.-]++");

    /** An address as servers and proxies write it, perhaps with brackets, a port or a zone; null for anything else. */
    static @Nullable Ip ofPeer(String text) {
        long ipv4 = ipv4(text);
        return ipv4 >= 0 ? new Ip(0, MAPPED | ipv4) : ofBare(undressed(text));
    }

    /** An address with nothing around it; null for anything else. */
    static @Nullable Ip ofBare(String text) {
        long ipv4 = ipv4(text);
        if (ipv4 >= 0) {
            return new Ip(0, MAPPED | ipv4);
        }
        if (!text.contains(":") || !IPV6.matcher(text).matches()) {
            return null;
        }
        try {
            ByteBuffer bytes =
                    ByteBuffer.wrap(InetAddress.getByName("[" + text + "]").getAddress());
            return bytes.capacity() == Integer.BYTES
                    ? new Ip(0, MAPPED | Integer.toUnsignedLong(bytes.getInt()))
                    : new Ip(bytes.getLong(), bytes.getLong());
        } catch (UnknownHostException malformed) {
            return null;
        }
    }

    boolean isIpv4() {
        return high == 0 && low >>> Integer.SIZE == 0xffff;
    }

    /** As {@link Keys#of(InetAddress, int)}. */
    long key(int ipv6Prefix) {
        return isIpv4() ? low ^ MAPPED : Keys.of(toInetAddress(), ipv6Prefix);
    }

    @Override
    public String toString() {
        return toInetAddress().getHostAddress();
    }

    private InetAddress toInetAddress() {
        try {
            return InetAddress.getByAddress(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(high)
                    .putLong(low)
                    .array());
        } catch (UnknownHostException e) {
            throw new AssertionError("16 bytes are an address", e);
        }
    }

    private static String undressed(String text) {
        Matcher dressed = DRESSED.matcher(text);
        String bare = dressed.matches() ? dressed.group(text.startsWith("[") ? 1 : 2) : text;
        int zone = bare.indexOf('%');
        return zone < 0 ? bare : bare.substring(0, zone);
    }

    /**
     * The value of four dotted decimal numbers, or -1. Where the dots stand cannot be predicted, so this has no branch on
     * a character. It packs the low four bits of each, which are a digit's value and 14 for a dot, and gathers every
     * fault in the sign of one number.
     */
    private static long ipv4(String text) {
        int length = text.length();
        if (length > LONGEST_IPV4) {
            return -1;
        }
        long packed = '.' & 0xf;
        long faults = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            packed = packed << 4 | (c & 0xf);
            faults |= (c - '.') | ('9' - c);
        }
        long dots = packed & (packed << 1) & 0x8888_8888_8888_8888L;
        // Between the dot and the digits lies the slash, which packs to 15.
        if (Long.bitCount(dots) != 4 || (dots & (packed << 3)) != 0) {
            return -1;
        }
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            int bits = Long.numberOfTrailingZeros(dots) - 3;
            long digits = packed & ((1L << bits) - 1);
            long number = (digits & 0xf) + 10 * (digits >> 4 & 0xf) + 100 * (digits >> 8);
            faults |= (bits - 1) | (255 - number);
            value |= number << shift;
            packed >>>= bits + 4;
            dots >>>= bits + 4;
        }
        return faults < 0 ? -1 : value;
    }
}
