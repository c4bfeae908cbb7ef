package io.slidelog.redis;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One server, the one connection that all threads share, and whether it is worth waiting for.
 *
 * <p>While {@code ready} is open, calls use it and take no lock. When it has merely closed, the next call reconnects,
 * and all wait for that. Once somebody has waited in vain, {@code failure} is set and calls fail at once, so that an
 * outage neither holds threads nor piles up commands. That ends by itself in one of two ways:
 *
 * <ul>
 *   <li>The overdue reply or connection arrives after all. A pause so costs no more than its length.
 *   <li>{@code retryAt} passes. The next call then drops the connection, opens another, and alone waits for it.
 * </ul>
 *
 * <p>Nothing blocks while holding the monitor, since Lettuce's I/O thread takes it too.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Callbacks that only record an outcome, and closes that nobody awaits.
final class Node {
    /** The pause after a failed attempt to connect. */
    static final Duration RETRY_GAP = Duration.ofMillis(250);

    final RedisURI uri;
    private final String label;
    private final Connector connector;
    private volatile @Nullable StatefulRedisConnection<String, String> ready;

    // Guarded by this.
    private @Nullable StatefulRedisConnection<String, String> current;
    private @Nullable CompletableFuture<StatefulRedisConnection<String, String>> connecting;
    private @Nullable NoAnswer failure;
    private Deadline retryAt = Deadline.in(0);

    Node(RedisURI uri, Connector connector) {
        this.uri = uri;
        this.connector = connector;
        label = uri.getHost() == null ? "Redis" : "Redis at " + uri.getHost() + ":" + uri.getPort();
    }

    /** Sends a command once and waits for its reply. */
    <T> T call(Function<RedisAsyncCommands<String, String>, RedisFuture<T>> command, Deadline deadline)
            throws NoAnswer {
        StatefulRedisConnection<String, String> connection = connection(deadline);
        RedisFuture<T> reply;
        try {
            reply = command.apply(connection.async());
        } catch (RuntimeException e) {
            throw noAnswer(e);
        }
        try {
            return deadline.await(reply);
        } catch (TimeoutException e) {
            NoAnswer silence = noAnswer(e);
            suspend(connection, silence, connector.patience);
            reply.whenComplete((late, error) -> resume(connection));
            throw silence;
        } catch (ExecutionException e) {
            NoAnswer error = noAnswer(e);
            if (error.errorReply().contains("READONLY") || error.errorReply().startsWith("NOAUTH")) {
                // A demoted primary, or a new password. Only a new connection finds the successor or logs in.
                suspend(connection, error, RETRY_GAP);
            }
            throw error;
        }
    }

    StatefulRedisConnection<String, String> connection(Deadline deadline) throws NoAnswer {
        StatefulRedisConnection<String, String> connection = ready;
        if (connection != null && connection.isOpen()) {
            return connection;
        }
        CompletableFuture<StatefulRedisConnection<String, String>> attempt = connect();
        try {
            return deadline.await(attempt);
        } catch (ExecutionException | TimeoutException e) {
            NoAnswer error = noAnswer(e);
            gaveUpOn(attempt, error);
            throw error;
        }
    }

    /** The open connection, or an attempt at one that is worth waiting for. Never blocks. */
    synchronized CompletableFuture<StatefulRedisConnection<String, String>> connect() throws NoAnswer {
        if (isReady()) {
            return CompletableFuture.completedFuture(ready);
        }
        if (failure != null && (connecting != null || !retryAt.passed())) {
            throw failure;
        }
        if (connecting != null) {
            return connecting;
        }
        disconnect();
        CompletableFuture<StatefulRedisConnection<String, String>> attempt = connector.open(uri);
        connecting = attempt;
        attempt.whenComplete(this::connected);
        return attempt;
    }

    boolean isReady() {
        StatefulRedisConnection<String, String> connection = ready;
        return connection != null && connection.isOpen();
    }

    /** Lets go of the connection unless it is in use or on its way, and says whether it did. */
    synchronized boolean retire() {
        boolean idle = !isReady() && connecting == null;
        if (idle) {
            disconnect();
        }
        return idle;
    }

    NoAnswer noAnswer(Throwable cause) {
        return new NoAnswer(label, cause);
    }

    private synchronized void disconnect() {
        if (current != null) {
            current.closeAsync();
        }
        current = null;
        ready = null;
    }

    private synchronized void connected(
            @Nullable StatefulRedisConnection<String, String> connection, @Nullable Throwable error) {
        connecting = null;
        current = connection;
        ready = connection;
        failure = error == null ? null : noAnswer(error);
        retryAt = Deadline.in(RETRY_GAP.toNanos());
    }

    private synchronized void gaveUpOn(CompletableFuture<?> attempt, NoAnswer error) {
        if (attempt == connecting) {
            failure = error;
        }
    }

    private synchronized void suspend(
            StatefulRedisConnection<String, String> connection, NoAnswer why, Duration pause) {
        if (connection.equals(ready)) {
            ready = null;
            failure = why;
            retryAt = Deadline.in(pause.toNanos());
        }
    }

    private synchronized void resume(StatefulRedisConnection<String, String> connection) {
        if (connection.equals(current)) {
            ready = connection;
            failure = null;
        }
    }
}
