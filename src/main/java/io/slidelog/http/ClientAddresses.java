package io.slidelog.http;

import io.slidelog.Keys;
import io.slidelog.internal.Arguments;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the address behind a request. Instances are immutable.
 *
 * <p>Each proxy appends the peer that it saw, so an entry is only as good as the hop to its right. The walk starts at
 * the socket's peer and steps left while it stands on a trusted proxy. It stops at an entry that is no address, and
 * charges the proxy that wrote it: whatever lies further left, the client may have made up. Text is only ever parsed as
 * a literal, so nothing reaches DNS.
 */
public final class ClientAddresses {
    private static final ClientAddresses DIRECT = new ClientAddresses(List.of(), HopSyntax.X_FORWARDED_FOR, 56);

    private final List<AddressRange> trusted;
    private final HopSyntax header;
    private final int ipv6Prefix;

    private ClientAddresses(List<AddressRange> trusted, HopSyntax header, int ipv6Prefix) {
        this.trusted = trusted;
        this.header = header;
        this.ipv6Prefix = ipv6Prefix;
    }

    /** Trusts no proxy, so that the client is the socket's peer. */
    public static ClientAddresses direct() {
        return DIRECT;
    }

    /**
     * Also believes the forwarding header of these proxies.
     *
     * @param ranges CIDR ranges or single addresses, such as {@code 10.0.0.0/8} and {@code ::1}; never host names
     */
    public ClientAddresses trusting(String... ranges) {
        List<AddressRange> more = new ArrayList<>(trusted);
        for (String range : Arguments.notNull("trustedProxies", ranges)) {
            more.add(AddressRange.parse(Arguments.notNull("trustedProxies", range)));
        }
        return new ClientAddresses(List.copyOf(more), header, ipv6Prefix);
    }

    /**
     * Names the header that the trusted proxies write. Only that one is read, because a proxy passes the other on just as
     * the client wrote it.
     *
     * @param name {@code X-Forwarded-For}, which is the default, or RFC 7239's {@code Forwarded}
     * @throws IllegalArgumentException if no proxy is trusted yet
     */
    public ClientAddresses forwardingHeader(String name) {
        if (trusted.isEmpty()) {
            throw new IllegalArgumentException("forwardingHeader needs trustedProxies: it is read from no one else");
        }
        HopSyntax syntax = Spelling.constant("forwardingHeader", Arguments.notNull("name", name), HopSyntax.class);
        return new ClientAddresses(trusted, syntax, ipv6Prefix);
    }

    /** Gives one quota to the IPv6 clients that share their first {@code bits}, from 1 to 64; 56 by default. */
    public ClientAddresses ipv6Prefix(int bits) {
        return new ClientAddresses(trusted, header, (int) Arguments.inRange("ipv6Prefix", bits, 1, Long.SIZE));
    }

    /** The client's key, as {@link Keys} makes it; empty if the peer has no IP address, as on a Unix socket. */
    public OptionalLong keyOf(RuleRequest request) {
        InetAddress client = clientOf(request);
        return client == null ? OptionalLong.empty() : OptionalLong.of(Keys.of(client, ipv6Prefix));
    }

    @Nullable
    InetAddress clientOf(RuleRequest request) {
        InetAddress client = IpLiterals.ofPeer(request.peer());
        if (client == null || !isTrusted(client)) {
            return client;
        }
        for (String hop : header.hops(request)) {
            InetAddress next = IpLiterals.ofPeer(header.client(hop));
            if (next == null) {
                break;
            }
            client = next;
            if (!isTrusted(client)) {
                break;
            }
        }
        return client;
    }

    /** Writes out the key of an address: {@code 203.0.113.7}, or a network such as {@code 2001:db8::/56}. */
    String nameOf(InetAddress address) {
        long key = Keys.of(address, ipv6Prefix);
        if (key >>> Integer.SIZE == 0) {
            return (key >>> 24) + "." + (key >>> 16 & 0xff) + "." + (key >>> 8 & 0xff) + "." + (key & 0xff);
        }
        if (key >>> 48 == 1) {
            // Behind a site's own NAT64 translator, each address is a client.
            return address.getHostAddress();
        }
        long network = ~key;
        return IntStream.range(0, 4 - Long.numberOfTrailingZeros(network) / 16)
                        .mapToObj(group -> Long.toHexString(network >>> (48 - 16 * group) & 0xffff))
                        .collect(Collectors.joining(":"))
                + "::/" + ipv6Prefix;
    }

    private boolean isTrusted(InetAddress address) {
        return trusted.stream().anyMatch(range -> range.contains(address));
    }
}
