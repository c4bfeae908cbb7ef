package io.slidelog.servlet;

import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import io.slidelog.Keys;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the address behind a request.
 *
 * <p>Each proxy appends the peer that it saw, so an entry is only as good as the hop to its right. The walk starts at
 * the socket's peer and steps left while it stands on a trusted proxy. It stops at an entry that is no address, and
 * charges the proxy that wrote it: whatever lies further left, the client may have made up. Text is only ever parsed as
 * a literal, so nothing reaches DNS.
 *
 * <p>This is the only class that touches IPAddress, so that other keys work without that library.
 */
final class ClientAddresses {
    private static final IPAddressStringParameters RANGE =
            literals().allowPrefix(true).toParams();
    private static final IPAddressStringParameters ADDRESS =
            literals().allowPrefix(false).toParams();

    /** {@code [IPv6]}, {@code [IPv6]:port} or {@code IPv4:port}. RFC 7239 lets a name stand for the port. */
    private static final Pattern DRESSED = Pattern.compile("\\[([^\\]]++)](?::[\\w.-]++)?|([\\d.]++):[\\w.-]++");

    private final List<IPAddress> trusted;
    private final ForwardingHeader header;
    private final int ipv6Prefix;

    ClientAddresses(List<String> trustedProxies, ForwardingHeader header, int ipv6Prefix) {
        this.trusted = trustedProxies.stream().map(ClientAddresses::range).toList();
        this.header = header;
        this.ipv6Prefix = ipv6Prefix;
    }

    /** The client's key; empty if the peer has no IP address, as on a Unix socket. */
    OptionalLong keyOf(HttpServletRequest request) {
        // The container's own request: a wrapper such as Spring's ForwardedHeaderFilter believes anybody's header.
        while (request instanceof HttpServletRequestWrapper wrapper) {
            request = (HttpServletRequest) wrapper.getRequest();
        }
        IPAddress client = address(String.valueOf(request.getRemoteAddr()));
        if (client == null) {
            return OptionalLong.empty();
        }
        if (isTrusted(client)) {
            client = behind(client, request);
        }
        return OptionalLong.of(Keys.of(client.toInetAddress(), ipv6Prefix));
    }

    private IPAddress behind(IPAddress proxy, HttpServletRequest request) {
        for (String hop : header.hops(request)) {
            IPAddress next = address(header.client(hop));
            if (next == null) {
                break;
            }
            if (!isTrusted(next)) {
                return next;
            }
            proxy = next;
        }
        return proxy;
    }

    private boolean isTrusted(IPAddress address) {
        return trusted.stream().anyMatch(range -> range.contains(address));
    }

    /** One address, less its brackets, port, zone and IPv4 mapping; null for anything else. */
    private static @Nullable IPAddress address(String text) {
        Matcher dressed = DRESSED.matcher(text);
        String bare = dressed.matches() ? dressed.group(text.startsWith("[") ? 1 : 2) : text;
        int zone = bare.indexOf('%');
        IPAddress address = new IPAddressString(zone < 0 ? bare : bare.substring(0, zone), ADDRESS).getAddress();
        return address != null && address.isIPv4Convertible() ? address.toIPv4() : address;
    }

    /** Throws unless the text is a CIDR range or one address. */
    static void check(String range) {
        var unused = range(range);
    }

    private static IPAddress range(String text) {
        IPAddress range = new IPAddressString(text, RANGE).getAddress();
        if (range == null) {
            throw new IllegalArgumentException("trustedProxies must be CIDR ranges or addresses, such as 10.0.0.0/8 or"
                    + " 2001:db8::1, one per argument and no host names, but had '" + text + "'");
        }
        if (range.isPrefixed() && !range.isSinglePrefixBlock()) {
            throw new IllegalArgumentException(
                    "trustedProxies had '" + text + "', with bits set past the prefix: write " + range.toPrefixBlock()
                            + " for the network or " + range.withoutPrefixLength() + " for the host");
        }
        return range.isIPv4Convertible() ? range.toIPv4() : range;
    }

    /** Leaves out the library's wildcards, masks and short forms, under which "1" or "*" would be an address. */
    private static IPAddressStringParameters.Builder literals() {
        return new IPAddressStringParameters.Builder()
                .allowEmpty(false)
                .allowAll(false)
                .allowSingleSegment(false)
                .allowMask(false)
                .allowPrefixOnly(false)
                .allow_inet_aton(false)
                .allowWildcardedSeparator(false)
                .setRangeOptions(RangeParameters.NO_RANGE)
                .getIPv6AddressParametersBuilder()
                .allowZone(false)
                .getParentBuilder();
    }
}
