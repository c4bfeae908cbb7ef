package io.slidelog.redis;

import io.lettuce.core.RedisURI;
import io.slidelog.internal.Arguments;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Redis URIs. A URI may hold a password, so no message or cause repeats any of it. */
final class Uris {
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[^\\]]+])(?::(\\d{1,5}))?");

    private Uris() {}

    /** The store's URIs, with the settings that take the place of their parts. */
    static List<RedisURI> of(ConnectionSettings settings) {
        List<RedisURI> uris = settings.uris().stream().map(Uris::parse).toList();
        if (uris.stream().map(RedisURI::getSentinelMasterId).distinct().count() > 1) {
            throw new IllegalArgumentException("if one uri is a Sentinel's, all must be, and name the same primary");
        }
        if (settings.sentinelLogin() != null && uris.get(0).getSentinels().isEmpty()) {
            throw new IllegalArgumentException(
                    "sentinelCredentials needs a uri like redis-sentinel://host:port#primary");
        }
        for (RedisURI uri : uris) {
            logIn(uri, settings.login());
            uri.getSentinels().forEach(sentinel -> logIn(sentinel, settings.sentinelLogin()));
            if (settings.database() != null) {
                uri.setDatabase(settings.database());
            }
            if (settings.clientName() != null) {
                uri.setClientName(settings.clientName());
            }
        }
        return uris;
    }

    private static void logIn(RedisURI uri, ConnectionSettings.@Nullable Login login) {
        if (login != null) {
            // Lettuce 6 and 7 have only the builder's way of setting these in common.
            RedisURI.Builder carrier = RedisURI.Builder.redis("unused");
            uri.applyAuthentication((login.user() == null || login.user().isEmpty()
                            ? carrier.withPassword(login.password().toCharArray())
                            : carrier.withAuthentication(login.user(), login.password()))
                    .build());
        }
    }

    /** Makes {@code blank} the URI of another server, which is reached in the same way as {@code like}. */
    static RedisURI sibling(RedisURI like, RedisURI blank, String host, int port) {
        blank.setHost(host);
        blank.setPort(port);
        blank.applySsl(like);
        blank.applyAuthentication(like);
        blank.setDatabase(like.getDatabase());
        if (like.getClientName() != null) {
            blank.setClientName(like.getClientName());
        }
        return blank;
    }

    static String address(RedisURI uri) {
        return uri.getHost() == null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort();
    }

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
