package io.slidelog.bench.accesslog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives every spelling of a client the same name. Addresses are parsed as literals: nothing is looked up. */
final class ClientNames {
    static final int MAX_CHARS = 4096;

    private static final CharMatcher PADDING =
            CharMatcher.whitespace().or(CharMatcher.is('"')).precomputed();
    private static final Splitter LIST = Splitter.on(',').trimResults(PADDING).omitEmptyStrings();
    private static final Pattern BRACKETS = Pattern.compile("\\[([^]]++)](?::\\d{1,5})?");
    private static final Pattern PORT = Pattern.compile("(.+):\\d{1,5}");

    /** A host needs a dot to lose its port, for keys such as user:42 and user:43 are two clients. */
    private static final Pattern HOST = Pattern.compile("localhost|[\\w-]++\\.[\\w.-]++");

    private final LogOptions options;
    private long unusedLists;
    private long guessedLists;

    ClientNames(LogOptions options) {
        this.options = options;
    }

    String of(LogEntry entry) throws UnreadableLine {
        boolean beside = LogEntry.isPresent(entry.forwarded()) && options.keyField() == null;
        boolean asked = options.forwarded() != LogOptions.PEER;
        String text = PADDING.trimFrom(beside && asked ? entry.forwarded() : entry.client());
        unusedLists += beside && !asked ? 1 : 0;
        if (text.indexOf(',') >= 0) {
            List<String> hops = LIST.splitToList(text);
            // A comma in a name, as in "Acme, Inc.", makes no list. Proxies write on the right, so look there.
            if (!hops.isEmpty() && (asked || isHost(hops.get(hops.size() - 1)) || isHost(hops.get(0)))) {
                guessedLists += asked ? 0 : 1;
                text = hops.get(asked ? Math.max(0, hops.size() - options.forwarded()) : 0);
            }
        }
        if (!LogEntry.isPresent(text)) {
            throw new UnreadableLine("its client is empty");
        }
        if (text.length() > MAX_CHARS) {
            throw new UnreadableLine("its client is longer than " + MAX_CHARS + " characters");
        }
        return canonical(text);
    }

    private boolean isHost(String hop) {
        String name = canonical(hop);
        return HOST.matcher(name).matches() || name.indexOf(':') != name.lastIndexOf(':');
    }

    private String canonical(String text) {
        if (text.indexOf(':') < 0) {
            return text;
        }
        Matcher brackets = BRACKETS.matcher(text);
        String bare = withoutZone(brackets.matches() ? brackets.group(1) : text);
        if (InetAddresses.isInetAddress(bare)) {
            return network(InetAddresses.forString(bare));
        }
        Matcher port = PORT.matcher(text);
        if (!port.matches()) {
            return text;
        }
        String host = port.group(1);
        if (HOST.matcher(host).matches()) {
            return host;
        }
        return host.indexOf('%') < 0 && InetAddresses.isInetAddress(host)
                ? network(InetAddresses.forString(host))
                : text;
    }

    /** A zone names an interface of the server, and Guava would look for it on this machine. */
    private static String withoutZone(String address) {
        int zone = address.indexOf('%');
        return zone < 0 ? address : address.substring(0, zone);
    }

    private String network(InetAddress address) {
        int hostBits = 128 - options.ipv6Prefix();
        if (hostBits == 0 || !(address instanceof Inet6Address)) {
            return InetAddresses.toAddrString(address);
        }
        Inet6Address network = InetAddresses.fromIPv6BigInteger(
                InetAddresses.toBigInteger(address).shiftRight(hostBits).shiftLeft(hostBits));
        return InetAddresses.toAddrString(network) + "/" + options.ipv6Prefix();
    }

    /** Adds what the user should know of the forwarded lists met. */
    void addNotes(List<String> notes) {
        if (unusedLists > 0) {
            notes.add("Forwarded lists beside the client were not used (lines: " + unusedLists
                    + "). If the logged client is your proxy, pass --forwarded last.");
        }
        if (guessedLists > 0) {
            notes.add("Where the client is a forwarded list its first entry was used (lines: " + guessedLists
                    + "). Clients can forge that one; --forwarded counts from the right.");
        }
    }
}
