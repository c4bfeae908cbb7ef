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
    private static final CharMatcher PADDING =
            CharMatcher.whitespace().or(CharMatcher.is('"')).precomputed();
    private static final CharMatcher WRAPPING = CharMatcher.anyOf("\"() ").precomputed();
    private static final CharMatcher DELIMITERS = CharMatcher.anyOf("\";|{").precomputed();
    private static final Splitter LIST = Splitter.on(',').trimResults(PADDING).omitEmptyStrings();
    private static final Pattern BRACKETS = Pattern.compile("\\[([^]]++)](?::\\d{1,5})?");
    private static final Pattern PORT = Pattern.compile("(.+):\\d{1,5}");
    private static final Pattern IPV6 = Pattern.compile(
            "(?=.*?::|(?:[^:]*+:){7})\\[?\\p{XDigit}*+(?:[.:]\\p{XDigit}*+){2,10}(?:%[\\w-]++)?(?:]:?\\d*+)?");

    /** A host needs a dot to lose its port, for keys such as user:42 and user:43 are two clients. */
    private static final Pattern HOST = Pattern.compile("localhost|[\\w-]++\\.[\\w.-]++");

    private static final Pattern HOST_NAME = Pattern.compile("(?=[^:]*?[a-zA-Z])(?:" + HOST + ")(?::\\d++)?");

    private final LogOptions options;
    private final List<LogField> keys;
    private final boolean wantsPeer;
    private long unusedLists;
    private long guessedLists;
    private long fallbacks;

    /** With {@code wantsPeer}, the caller walks the forwarded lists itself, and wants the hop nearest to the server. */
    ClientNames(WantedFields wanted, boolean wantsPeer) {
        options = wanted.options();
        keys = wanted.keys();
        this.wantsPeer = wantsPeer;
    }

    /** Whether the text is an IP address, perhaps with a port, or a list whose last entry is one. */
    static boolean endsInAddress(String text) {
        String last = text.length() < 3 ? "" : unwrapped(text.substring(text.lastIndexOf(',') + 1));
        int dots = 0;
        for (int i = 0; i < last.length(); i++) {
            char c = last.charAt(i);
            if (c == '.') {
                dots++;
            } else if (c < '0' || c > '9') {
                boolean ended = c == ':' || c == ']';
                if (i > 0 || c != '[') {
                    return (ended && dots == 3)
                            || (last.indexOf(':') >= 0 && IPV6.matcher(last).matches());
                }
            }
        }
        return dots == 3;
    }

    static boolean isHostName(String word) {
        return HOST_NAME.matcher(word).matches();
    }

    /** False for a word that also holds the cells before it in a row of CSV. */
    static boolean isWholeClient(String word) {
        String text = unwrapped(word);
        int comma = text.indexOf(',');
        return DELIMITERS.matchesNoneOf(text)
                && (comma < 0 || !Character.isDigit(text.charAt(0)) || endsInAddress(text.substring(0, comma)));
    }

    static String unwrapped(String word) {
        return WRAPPING.trimFrom(word);
    }

    /** The name of an entry's client, or empty if it has none. */
    String of(LogEntry entry) throws UnreadableLine {
        if (keys.isEmpty()) {
            return address(entry);
        }
        for (int place = 0; place < keys.size(); place++) {
            LogField key = keys.get(place);
            String value = entry.get(key);
            boolean isAddress = WantedFields.isAddress(key);
            String name = value.isEmpty() && isAddress ? address(entry) : name(value);
            if (!name.isEmpty()) {
                fallbacks += place > 0 ? 1 : 0;
                // Keys of different kinds are different clients, even with equal text.
                boolean mayCollide = keys.size() > 1 && !isAddress && (place > 0 || endsInAddress(name));
                return mayCollide ? checked(key.names().get(0) + ":" + name) : name;
            }
        }
        return "";
    }

    private String address(LogEntry entry) throws UnreadableLine {
        String list = wantsPeer ? "" : entry.get(LogField.FORWARDED);
        if (!list.isEmpty() && options.forwarded() != LogOptions.PEER) {
            return name(list);
        }
        String name = name(entry.client());
        unusedLists += list.isEmpty() || list.equals(name) || list.equals(entry.client()) ? 0 : 1;
        return name;
    }

    private String name(String field) throws UnreadableLine {
        String text = PADDING.trimFrom(field);
        if (text.indexOf(',') >= 0) {
            List<String> hops = LIST.splitToList(text);
            int place = wantsPeer ? 1 : options.forwarded();
            boolean asked = place != LogOptions.PEER;
            // A comma in a name, as in "Acme, Inc.", makes no list. Proxies write on the right, so look there.
            if (!hops.isEmpty() && (asked || isHost(hops.get(hops.size() - 1)) || isHost(hops.get(0)))) {
                guessedLists += asked ? 0 : 1;
                text = hops.get(asked ? Math.max(0, hops.size() - place) : 0);
            }
        }
        return LogEntry.isPresent(text) ? canonical(checked(text)) : "";
    }

    private static String checked(String name) throws UnreadableLine {
        if (name.length() > TextTable.MAX_CHARS) {
            throw new UnreadableLine("its client is longer than " + TextTable.MAX_CHARS + " characters");
        }
        return name;
    }

    private boolean isHost(String hop) {
        String name = canonical(hop);
        return HOST.matcher(name).matches() || name.indexOf(':') != name.lastIndexOf(':');
    }

    private String canonical(String text) {
        if (text.indexOf(':') < 0) {
            return text.startsWith("[") && endsInAddress(text)
                    ? text.substring(1).replace("]", "")
                    : text;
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
        if (fallbacks > 0) {
            notes.add("Lines without the first field of --key-field were counted by a later one (lines: " + fallbacks
                    + ").");
        }
    }
}
