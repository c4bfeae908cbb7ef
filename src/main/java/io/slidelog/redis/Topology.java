package io.slidelog.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Which server holds which key. Until a server says that it is part of a cluster, the first one holds them all.
 *
 * <p>The map is only a hint: a node that does not own a slot runs nothing and names the owner. So it is updated slot by
 * slot with no lock, and a stale or half-written map costs a redirect, never a wrong decision.
 */
final class Topology {
    /** The servers that the user named. */
    final List<Node> seeds;

    private final Connector connector;
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private final AtomicReferenceArray<@Nullable Node> owners = new AtomicReferenceArray<>(SlotHash.SLOT_COUNT);
    private final AtomicLong refreshAtNanos = new AtomicLong(System.nanoTime());
    private final AtomicInteger turn = new AtomicInteger();
    private volatile boolean clustered;

    Topology(List<RedisURI> uris, Connector connector) {
        this.connector = connector;
        seeds = uris.stream()
                .map(uri -> nodes.computeIfAbsent(uri.getHost() + ":" + uri.getPort(), at -> new Node(uri, connector)))
                .toList();
    }

    Node owner(String key) {
        Node owner = clustered ? owners.get(SlotHash.getSlot(key)) : null;
        return owner == null ? seeds.get(0) : owner;
    }

    /** The nodes known to own a slot. */
    Set<Node> owners() {
        Set<Node> found = new HashSet<>();
        for (int slot = 0; slot < owners.length(); slot++) {
            Node owner = owners.get(slot);
            if (owner != null) {
                found.add(owner);
            }
        }
        return found;
    }

    /** The node that a {@code MOVED slot host:port} or {@code ASK slot host:port} reply names. Remembers a move. */
    Node redirect(Node from, String reply) {
        String[] words = reply.split(" ", -1);
        int colon = words[2].lastIndexOf(':');
        Node target = node(from, words[2].substring(0, colon), Integer.parseInt(words[2].substring(colon + 1)));
        if (words[0].equals("MOVED")) {
            owners.set(Integer.parseInt(words[1]), target);
            clustered = true;
            refreshSoon();
        }
        return target;
    }

    /** Asks the next node in turn for the map, unless one was just asked. This is how a failover is noticed. */
    @SuppressWarnings("FutureReturnValueIgnored") // If this node does not answer, the next failure asks another.
    void refreshSoon() {
        long now = System.nanoTime();
        long due = refreshAtNanos.get();
        if (nodes.size() > 1 && now - due >= 0 && refreshAtNanos.compareAndSet(due, now + Node.RETRY_GAP.toNanos())) {
            List<Node> known = new ArrayList<>(nodes.values());
            refresh(known.get(Math.floorMod(turn.getAndIncrement(), known.size())));
        }
    }

    /** Loads the map from {@code source}. Fails if that is down, or no part of a cluster. */
    CompletableFuture<Void> refresh(Node source) {
        try {
            return source.connect()
                    .thenCompose(connection -> connection.async().clusterSlots())
                    .thenAccept(ranges -> adopt(source, ranges));
        } catch (NoAnswer e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Each range is: first slot, last slot, the primary, its replicas; and each of those starts with host and port. */
    private void adopt(Node source, List<Object> ranges) {
        Set<Node> members = new HashSet<>(seeds);
        for (Object entry : ranges) {
            List<?> range = (List<?>) entry;
            List<Node> holders = range.subList(2, range.size()).stream()
                    .map(holder -> (List<?>) holder)
                    .map(holder -> node(source, (String) holder.get(0), ((Number) holder.get(1)).intValue()))
                    .toList();
            members.addAll(holders);
            for (int slot = ((Number) range.get(0)).intValue(); slot <= ((Number) range.get(1)).intValue(); slot++) {
                owners.set(slot, holders.get(0));
            }
            clustered = true;
        }
        if (!ranges.isEmpty()) {
            nodes.values().removeIf(node -> !members.contains(node) && node.retire());
        }
    }

    /** A node that does not know its own address leaves the host out, which means that of the node that spoke. */
    private Node node(Node speaker, @Nullable String host, int port) {
        String name = host == null || host.isEmpty() ? speaker.uri.getHost() : host;
        return nodes.computeIfAbsent(name + ":" + port, at -> {
            RedisURI.Builder uri = RedisURI.Builder.redis(name, port);
            return new Node(
                    uri.withSsl(speaker.uri).withAuthentication(speaker.uri).build(), connector);
        });
    }
}
