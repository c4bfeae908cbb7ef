package io.slidelog.http;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A CIDR range.
 *
 * @param width the bits in an address of its family
 * @param hostBits the bits past the prefix
 * @param network the bits of the prefix
 */
record AddressRange(int width, int hostBits, BigInteger network) {
    private static final Pattern CIDR = Pattern.compile("([^/]++)(?:/(\\d{1,3}))?");

    /** Reads a range, or one address. */
    static AddressRange parse(String text) {
        Matcher parts = CIDR.matcher(text.strip());
        InetAddress address = parts.matches() ? IpLiterals.ofBare(parts.group(1)) : null;
        if (address == null) {
            throw noRange(text);
        }
        // The prefix counts bits as written: ::ffff:10.0.0.0/104 is 10.0.0.0/8.
        int written = text.contains(":") ? 128 : 32;
        int hostBits = parts.group(2) == null ? 0 : written - Integer.parseInt(parts.group(2));
        if (hostBits < 0 || hostBits > width(address)) {
            throw noRange(text);
        }
        BigInteger network = value(address).shiftRight(hostBits);
        if (!network.shiftLeft(hostBits).equals(value(address))) {
            throw new IllegalArgumentException("trustedProxies had '" + text + "', with bits set past the prefix: clear"
                    + " them to trust the network, or write " + parts.group(1) + " for the host");
        }
        return new AddressRange(width(address), hostBits, network);
    }

    boolean contains(InetAddress address) {
        return width(address) == width && value(address).shiftRight(hostBits).equals(network);
    }

    private static int width(InetAddress address) {
        return address.getAddress().length * Byte.SIZE;
    }

    private static BigInteger value(InetAddress address) {
        return new BigInteger(1, address.getAddress());
    }

    private static IllegalArgumentException noRange(String text) {
        return new IllegalArgumentException("trustedProxies must be CIDR ranges or addresses, such as 10.0.0.0/8 or"
                + " 2001:db8::1, each on its own and no host names, but had '" + text + "'");
    }
}
