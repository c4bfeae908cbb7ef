package io.slidelog.redis;

import io.slidelog.internal.Arguments;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store's builder was told.
 *
 * @param patience how long a connection may stay silent before it is given up. A call stops waiting sooner.
 */
record ConnectionSettings(
        List<String> uris,
        @Nullable Login login,
        @Nullable Login sentinelLogin,
        @Nullable Integer database,
        @Nullable String clientName,
        Duration timeout,
        Duration patience,
        TlsSettings tls) {

    /** Long enough to connect and then to log in. */
    Duration startTimeout() {
        return patience.multipliedBy(2);
    }

    record Login(@Nullable String user, String password) {
        Login {
            Arguments.notNull("password", password);
        }

        /** Leaves out the password, since error messages repeat a setting. */
        @Override
        public String toString() {
            return "those of " + (user == null ? "the default user" : user);
        }
    }
}
