package io.slidelog.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * Takes a script to the server that holds its keys.
 *
 * <p>A script is sent again only after one of the four replies by which Redis says that it ran nothing: NOSCRIPT,
 * MOVED, ASK and TRYAGAIN. After silence or a broken connection nobody knows whether it ran, so it is not.
 *
 * <p>Lettuce's cluster client is not used because it reconnects to a node only in the mode that may also resend. Here
 * each node has a plain connection, and so an outage, of its own.
 */
final class Router implements ScriptRunner {
    /** Enough for MOVED, ASK and NOSCRIPT. More tries mean that a slot is on the move, and are paced. */
    private static final int PROMPT_TRIES = 4;

    private static final long PACE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** Replies to a log-in that no wait will change. */
    private static final Pattern WRONG_URI = Pattern.compile("WRONGPASS|NOAUTH|ERR DB index|ERR SELECT");

    private final long timeoutNanos;
    private final Connector connector;
    private final Topology topology;
    private final AtomicBoolean closed = new AtomicBoolean();

    Router(List<RedisURI> uris, Duration timeout) {
        timeoutNanos = timeout.toNanos();
        connector = new Connector(timeout);
        topology = new Topology(uris, connector);
    }

    /** Connects ahead of the first request, which would otherwise spend its time-out loading classes. */
    void start() {
        Deadline deadline = Deadline.in(2 * connector.patience.toNanos());
        CompletableFuture<?>[] maps =
                topology.seeds.stream().map(topology::refresh).toArray(CompletableFuture<?>[]::new);
        try {
            deadline.await(CompletableFuture.allOf(maps));
        } catch (ExecutionException | TimeoutException e) {
            // A single server has no map, and one that is down is reported below.
        }
        Collection<Node> owners = topology.owners();
        for (Node node : owners.isEmpty() ? topology.seeds : owners) {
            try {
                node.connection(deadline);
            } catch (NoAnswer e) {
                if (WRONG_URI.matcher(e.errorReply()).lookingAt()) {
                    close();
                    throw new IllegalArgumentException(
                            "uri needs a user, password and database that the server accepts. " + e.getMessage(), e);
                }
                System.getLogger("io.slidelog").log(Level.WARNING, "Starting without " + e.getMessage());
            }
        }
    }

    @Override
    public List<Long> run(Script script, String[] keys, String[] arguments) throws NoAnswer {
        if (closed.get()) {
            throw new IllegalStateException("the limiter is closed");
        }
        Deadline deadline = Deadline.in(timeoutNanos);
        Node node = topology.owner(keys[0]);
        Form form = Form.DIGEST;
        for (int tries = 1; ; tries++) {
            try {
                return send(node, form, script, keys, arguments, deadline);
            } catch (NoAnswer e) {
                String reply = e.errorReply();
                if (reply.startsWith("NOSCRIPT")) {
                    form = Form.SOURCE;
                } else if (reply.startsWith("MOVED ") || reply.startsWith("ASK ")) {
                    node = topology.redirect(node, reply);
                    form = reply.startsWith("ASK ") ? Form.ASKING : Form.DIGEST;
                } else if (!reply.startsWith("TRYAGAIN")) {
                    topology.refreshSoon();
                    throw e;
                }
                if (tries >= PROMPT_TRIES) {
                    LockSupport.parkNanos(PACE_NANOS);
                }
                if (deadline.passed()) {
                    throw e;
                }
            }
        }
    }

    private enum Form {
        DIGEST,
        SOURCE,
        /** The source, after ASKING. If another thread's command slips between the two, the reply is MOVED. */
        ASKING
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If ASKING fails, so does the script behind it.
    private static List<Long> send(
            Node node, Form form, Script script, String[] keys, String[] arguments, Deadline deadline) throws NoAnswer {
        return node.call(
                redis -> {
                    if (form == Form.ASKING) {
                        redis.asking();
                    }
                    return form == Form.DIGEST
                            ? redis.<List<Long>>evalsha(script.digest(), ScriptOutputType.MULTI, keys, arguments)
                            : redis.<List<Long>>eval(script.source(), ScriptOutputType.MULTI, keys, arguments);
                },
                deadline);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            connector.close();
        }
    }
}
