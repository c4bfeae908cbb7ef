package io.slidelog;

import java.net.InetAddress;
import java.nio.ByteBuffer;

/** Turns network addresses into limiter keys. */
public final class Keys {
    private static final int DEFAULT_PREFIX = 56;

    private Keys() {}

    /** An IPv4 address whole, and an IPv6 address by its /56, which is what one customer is commonly given. */
    public static long of(InetAddress address) {
        return of(address, DEFAULT_PREFIX);
    }

    /**
     * An IPv4 address whole, as its unsigned value, and an IPv6 address by its first {@code ipv6Prefix} bits. An
     * IPv4-mapped address is its IPv4 address.
     *
     * <p>Different networks get different keys, and no IPv6 network shares one with an IPv4 address but those in
     * ffff:ffff::/32, which is multicast and never a client.
     *
     * @param ipv6Prefix from 1 to 64; for longer prefixes use the address's text as a String key
     */
    public static long of(InetAddress address, int ipv6Prefix) {
        if (address == null) {
            throw new IllegalArgumentException("address must not be null");
        }
        if (ipv6Prefix < 1 || ipv6Prefix > Long.SIZE) {
            throw new IllegalArgumentException("ipv6Prefix must be from 1 to 64, but was " + ipv6Prefix);
        }
        ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
        if (bytes.capacity() == Integer.BYTES) {
            return Integer.toUnsignedLong(bytes.getInt());
        }
        long network = bytes.getLong();
        if (network == 0 && bytes.getInt() == 0xffff) {
            return Integer.toUnsignedLong(bytes.getInt());
        }
        // Inverted, so that ::1 and its neighbours stay clear of the IPv4 keys.
        return ~(network & (-1L << (Long.SIZE - ipv6Prefix)));
    }
}
