package io.slidelog;

import java.net.InetAddress;
import java.nio.ByteBuffer;

/** Turns network addresses into limiter keys. */
public final class Keys {
    private static final int DEFAULT_PREFIX = 56;

    /** The first half of 64:ff9b::/96, in which a NAT64 translator shows its IPv4 clients (RFC 6052). */
    private static final long NAT64 = 0x0064_ff9b_0000_0000L;

    /** The first 48 bits of 64:ff9b:1::/48, from which a site may choose its own translator's prefix (RFC 8215). */
    private static final long LOCAL_NAT64 = 0x0064_ff9b_0001L;

    /** The first 32 bits of 2001::/32, whose addresses end in the client's IPv4 address, inverted (RFC 4380). */
    private static final long TEREDO = 0x2001_0000L;

    private static final long IPV4 = 0xffff_ffffL;

    private Keys() {}

    /** An IPv4 address whole, and an IPv6 address by its /56, which is what one customer is commonly given. */
    public static long of(InetAddress address) {
        return of(address, DEFAULT_PREFIX);
    }

    /**
     * An IPv4 address whole, as its unsigned value, and an IPv6 address by its first {@code ipv6Prefix} bits.
     *
     * <p>An IPv6 address that stands for an IPv4 client gets that client's key, since its network holds all such clients.
     * These are NAT64 (64:ff9b::/96, and any /96 in 64:ff9b:1::/48), Teredo, and the IPv4-mapped, -translated and
     * -compatible forms. Any other address in 64:ff9b:1::/48 gets a key of its own. A translator that uses a prefix from
     * your own network cannot be recognised: behind one, use the address's text as a String key.
     *
     * <p>Different networks get different keys, and no IPv6 network shares one with an IPv4 client but those in ff00::/8,
     * which is multicast and never a client.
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
        long host = bytes.getLong();
        if (endsInIpv4(network, host)) {
            return host & IPV4;
        }
        if (network >>> 32 == TEREDO) {
            return ~host & IPV4;
        }
        if (network >>> 16 == LOCAL_NAT64) {
            // Only the site knows where the IPv4 address starts, so keep all 48 bits in which it can lie.
            return 1L << 48 | (network & 0xffff) << 32 | (host >>> 24 & IPV4);
        }
        // Inverted, so that ::1 and its neighbours stay clear of the IPv4 keys.
        return ~(network & (-1L << (Long.SIZE - ipv6Prefix)));
    }

    private static boolean endsInIpv4(long network, long host) {
        long middle = host >>> 32;
        if (network == 0) {
            // ::ffff:a.b.c.d, ::ffff:0:a.b.c.d and ::a.b.c.d, but not ::1 and its neighbours.
            return middle == 0xffff || middle == 0xffff_0000L || (middle == 0 && host >>> 24 != 0);
        }
        // After a prefix shorter than 96 bits, a translator leaves the last three bytes zero.
        return (network == NAT64 && middle == 0) || (network >>> 16 == LOCAL_NAT64 && (host & 0xff_ffff) != 0);
    }
}
