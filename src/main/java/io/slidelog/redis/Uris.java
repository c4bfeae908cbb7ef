package io.slidelog.redis;

import io.lettuce.core.RedisURI;
import io.slidelog.internal.Arguments;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Redis URIs. A URI may hold a password, so no message or cause repeats any of it. */
final class Uris {
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[^\\]]+])(?::(\\d{1,5}))?");

    private Uris() {}

    static RedisURI parse(String text) {
        RedisURI uri;
        try {
            uri = RedisURI.create(new URI(text.strip()));
        } catch (URISyntaxException e) {
            throw malformed(e.getReason() + " at index " + e.getIndex());
        } catch (RuntimeException e) {
            throw malformed("its scheme, host, port, database or an option is missing or out of range");
        }
        if (uri.getHost() == null) {
            return uri; // A Unix socket, or Sentinel.
        }
        // Where java.net.URI sees no host, as in my_redis:6379 or host:port, Lettuce takes it all for a name.
        Matcher address = ADDRESS.matcher(uri.getHost());
        if (!address.matches()) {
            throw malformed("its host or port cannot be read");
        }
        if (address.group(2) != null) {
            uri.setHost(address.group(1));
            uri.setPort((int) Arguments.inRange("the uri's port", Long.parseLong(address.group(2)), 1, 65_535));
        }
        return uri;
    }

    private static IllegalArgumentException malformed(String why) {
        return new IllegalArgumentException(
                "uri must be redis[s]://[[user]:password@]host[:port][/database], but is malformed: " + why);
    }
}
