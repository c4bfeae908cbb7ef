package io.slidelog.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Owns Lettuce's client and its daemon threads, and opens connections that send each command at most once. */
final class Connector implements AutoCloseable {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);
    private static final int THREADS = 2;

    /** How long a connection may stay silent before it is given up. A call stops waiting sooner; the attempt goes on. */
    final Duration patience;

    private final ClientResources resources = ClientResources.builder()
            .ioThreadPoolSize(THREADS)
            .computationThreadPoolSize(THREADS)
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .build();
    private final RedisClient client = RedisClient.create(resources);

    Connector(Duration timeout) {
        patience = timeout.compareTo(LEAST_PATIENCE) > 0 ? timeout : LEAST_PATIENCE;
        client.setOptions(ClientOptions.builder()
                // Lettuce's own reconnect sends unanswered commands again, and a script would charge twice.
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                // A command must stay pending until its reply, which tells a Node that a pause is over.
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(patience)
                        .keepAlive(true)
                        .build())
                .build());
    }

    /** Connects on one of Lettuce's threads, so that not even a name look-up can hold the caller. */
    CompletableFuture<StatefulRedisConnection<String, String>> open(RedisURI uri) {
        uri.setTimeout(patience);
        try {
            // Keys and arguments are all ASCII, which Lettuce writes with no copy.
            return CompletableFuture.completedFuture(uri)
                    .thenComposeAsync(
                            server -> client.connectAsync(StringCodec.ASCII, server), resources.eventExecutorGroup());
        } catch (RejectedExecutionException closed) {
            return CompletableFuture.failedFuture(closed);
        }
    }

    @Override
    public void close() {
        Deadline deadline = Deadline.in(2 * LEAST_PATIENCE.toNanos());
        try {
            try {
                deadline.await(client.shutdownAsync(0, 1, TimeUnit.SECONDS));
            } finally {
                deadline.await(resources.shutdown(0, 1, TimeUnit.SECONDS));
            }
        } catch (ExecutionException | TimeoutException e) {
            System.getLogger("io.slidelog").log(Level.WARNING, "The Redis client did not stop cleanly", e);
        }
    }
}
