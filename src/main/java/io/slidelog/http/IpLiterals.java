package io.slidelog.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads IP addresses without ever asking DNS. Java 17 has no such call, but it does treat text in brackets as an IPv6
 * literal or an error, and it turns an IPv4-mapped address into the IPv4 one. So all text is handed over in that form.
 */
final class IpLiterals {
    private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(?:\\.\\d{1,3}){3}");
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}:.]{2,45}");

    /** {@code [IPv6]}, {@code [IPv6]:port} or {@code IPv4:port}. RFC 7239 lets a name stand for the port. */
    private static final Pattern DRESSED = Pattern.compile("\\[([^\\]]++)](?::[\\w.-]++)?|([\\d.]++):[\\w.-]++");

    private IpLiterals() {}

    /** An address as servers and proxies write it, perhaps with brackets, a port or a zone; null for anything else. */
    static @Nullable InetAddress ofPeer(String text) {
        Matcher dressed = DRESSED.matcher(text);
        String bare = dressed.matches() ? dressed.group(text.startsWith("[") ? 1 : 2) : text;
        int zone = bare.indexOf('%');
        return ofBare(zone < 0 ? bare : bare.substring(0, zone));
    }

    /** An address with nothing around it; null for anything else. */
    static @Nullable InetAddress ofBare(String text) {
        String ipv6 = IPV4.matcher(text).matches() ? "::ffff:" + text : text;
        if (!ipv6.contains(":") || !IPV6.matcher(ipv6).matches()) {
            return null;
        }
        try {
            return InetAddress.getByName("[" + ipv6 + "]");
        } catch (UnknownHostException malformed) {
            return null;
        }
    }
}
