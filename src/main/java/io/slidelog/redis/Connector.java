package io.slidelog.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.pubsub.RedisPubSubListener;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.SocketAddressResolver;
import io.lettuce.core.resource.Transports;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.NetUtil;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Owns Lettuce's client and its daemon threads, and opens connections that send each command at most once. */
final class Connector implements AutoCloseable {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(4);
    private static final int WORKERS = 2;
    private static final int COMMANDS_PER_FLUSH = 64;

    /** The one thread that does all I/O. It never blocks, and never runs a user's code. */
    final EventLoop loop;

    /** The threads for all else: starting to connect, and completing a user's futures. */
    final Executor workers;

    final Duration patience;

    private final EventLoopGroupProvider loops = new DefaultEventLoopGroupProvider(1);
    private final ClientResources resources;
    private final RedisClient client;

    Connector(Duration patience, SslOptions tls) {
        this.patience = patience;
        loop = loops.allocate(Transports.eventLoopGroupClass()).next();
        resources = ClientResources.builder()
                .eventLoopGroupProvider(loops)
                .computationThreadPoolSize(WORKERS)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .socketAddressResolver(new SocketAddressResolver() {
                    @Override
                    public SocketAddress resolve(RedisURI uri) {
                        return uri instanceof RenamedUri renamed ? renamed.address() : super.resolve(uri);
                    }
                })
                .nettyCustomizer(new NettyCustomizer() {
                    /** Commands that are sent together leave in one system call. */
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        channel.pipeline().addFirst(new FlushConsolidationHandler(COMMANDS_PER_FLUSH, true));
                    }
                })
                .build();
        workers = resources.eventExecutorGroup();
        client = RedisClient.create(resources);
        client.setOptions(ClientOptions.builder()
                // Lettuce's own reconnect sends unanswered commands again, and a script would charge twice.
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                // A command must stay pending until its reply, which is the sign that a pause is over.
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(patience)
                        .keepAlive(true)
                        .build())
                .sslOptions(tls)
                .build());
    }

    /** Runs the task on the loop, at once if this is the loop. */
    void onLoop(Runnable task) {
        if (loop.inEventLoop()) {
            task.run();
        } else {
            loop.execute(task);
        }
    }

    CompletableFuture<StatefulRedisConnection<String, String>> open(RedisURI uri) {
        // Keys and arguments are all ASCII, which Lettuce writes with no copy.
        return offTheLoop(uri, () -> client.connectAsync(StringCodec.ASCII, uri));
    }

    /**
     * Opens a server that another one told of. Clusters and sentinels tell IP addresses, while certificates mostly name
     * hosts. So a certificate that does not fit the address is checked against each of {@code hostNames} in turn.
     */
    CompletableFuture<StatefulRedisConnection<String, String>> open(
            RedisURI like, String host, int port, List<String> hostNames) {
        var attempt = open(Uris.sibling(like, new RedisURI(), host, port));
        byte[] ip = NetUtil.createByteArrayFromIpAddressString(host);
        for (String name : ip == null || !like.isSsl() ? List.<String>of() : hostNames) {
            attempt = attempt.exceptionallyCompose(failure -> NoAnswer.isCertificateRejected(failure)
                    ? open(Uris.sibling(like, new RenamedUri(ip), name, port))
                    : CompletableFuture.failedFuture(failure));
        }
        return attempt;
    }

    /**
     * Fails if the server answers with TLS where {@code uri} has none, or the other way round. Such a server merely hangs
     * up or stays silent, as in an outage, so only a try tells. The try sends no password.
     */
    CompletableFuture<Void> checkScheme(RedisURI uri) {
        RedisURI other = RedisURI.Builder.redis(uri.getHost(), uri.getPort())
                .withSsl(!uri.isSsl())
                .build();
        return open(other)
                .thenCompose(StatefulRedisConnection::closeAsync)
                .handle((closed, error) -> error == null || NoAnswer.cameFromServer(error))
                .thenCompose(answered -> answered
                        ? CompletableFuture.failedFuture(new NoAnswer(
                                NoAnswer.Reason.MISTAKE,
                                "Redis at " + Uris.address(uri)
                                        + (uri.isSsl()
                                                ? " has no TLS, so use redis://"
                                                : " wants TLS, so use rediss://")))
                        : CompletableFuture.completedFuture(null));
    }

    /** Opens a connection on which {@code listener} hears these channels. */
    CompletableFuture<StatefulRedisConnection<String, String>> subscribe(
            RedisURI uri, RedisPubSubListener<String, String> listener, String... channels) {
        return offTheLoop(uri, () -> client.connectPubSubAsync(StringCodec.UTF8, uri))
                .thenCompose(connection -> {
                    connection.addListener(listener);
                    return connection.async().subscribe(channels).handle((done, denied) -> connection);
                });
    }

    /** Starts on a worker, so that not even a name look-up can hold the loop. */
    private <T> CompletableFuture<T> offTheLoop(RedisURI uri, Supplier<CompletionStage<T>> connect) {
        uri.setTimeout(patience);
        return CompletableFuture.completedFuture(uri).thenComposeAsync(any -> connect.get(), workers);
    }

    /** A server that is reached at an IP address, and whose certificate is checked against this URI's host. */
    private static final class RenamedUri extends RedisURI {
        private static final long serialVersionUID = 1;

        private final byte[] ip;

        RenamedUri(byte[] ip) {
            this.ip = ip;
        }

        InetSocketAddress address() {
            try {
                return new InetSocketAddress(InetAddress.getByAddress(getHost(), ip), getPort());
            } catch (UnknownHostException e) {
                throw new AssertionError("the address was parsed", e);
            }
        }
    }

    @Override
    public void close() {
        Deadline deadline = Deadline.in(STOP_TIMEOUT.toNanos());
        awaitStop(deadline, client.shutdownAsync(0, 1, TimeUnit.SECONDS));
        awaitStop(deadline, resources.shutdown(0, 1, TimeUnit.SECONDS));
        awaitStop(deadline, loops.shutdown(0, 1, TimeUnit.SECONDS));
    }

    private static void awaitStop(Deadline deadline, Future<?> stopped) {
        try {
            deadline.await(stopped);
        } catch (ExecutionException | TimeoutException e) {
            System.getLogger("io.slidelog").log(Level.WARNING, "The Redis client did not stop cleanly", e);
        }
    }
}
