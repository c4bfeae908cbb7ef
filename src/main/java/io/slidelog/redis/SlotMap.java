package io.slidelog.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The topology of a single server or of a cluster. Until a server says that it is part of a cluster, the first one holds
 * all keys.
 *
 * <p>The map is only a hint: a node that does not own a slot runs nothing and names the owner. So a stale map costs a
 * redirect, never a wrong decision.
 */
final class SlotMap implements Topology {
    /**
     * One server.
     *
     * @param seed the user's URI that led to it, which says how to log in
     * @param hostNames the names that its certificate may have
     */
    private record Member(ServerConnection server, String host, RedisURI seed, List<String> hostNames) {}

    private final Connector connector;

    /** The servers that the user named. */
    private final List<Member> seeds;

    private final Map<String, Member> byAddress = new LinkedHashMap<>();
    private final @Nullable ServerConnection[] owners = new ServerConnection[SlotHash.SLOT_COUNT];
    private Deadline refreshAt = Deadline.in(0);
    private int turn;
    private boolean clustered;

    SlotMap(List<RedisURI> uris, Connector connector) {
        this.connector = connector;
        for (RedisURI uri : uris) {
            String address = Uris.address(uri);
            ServerConnection server = new ServerConnection("Redis at " + address, connector, () -> connector.open(uri));
            byAddress.putIfAbsent(address, new Member(server, uri.getHost(), uri, new ArrayList<>()));
        }
        seeds = List.copyOf(byAddress.values());
    }

    @Override
    public CompletableFuture<?> start() {
        return CompletableFuture.allOf(seeds.stream().map(this::greet).toArray(CompletableFuture<?>[]::new));
    }

    /** A server that is no cluster has no map, which is fine. One that did not reply at all may want the other scheme. */
    private CompletableFuture<Void> greet(Member seed) {
        return refresh(seed).exceptionallyCompose(error -> {
            NoAnswer failure = NoAnswer.of(seed.server().label, error);
            return failure.reason == NoAnswer.Reason.MISTAKE || !failure.errorReply.isEmpty() || seed.host() == null
                    ? CompletableFuture.completedFuture(null)
                    : connector.checkScheme(seed.seed());
        });
    }

    @Override
    public ServerConnection owner(String key) {
        ServerConnection owner = clustered ? owners[SlotHash.getSlot(key)] : null;
        return owner == null ? seeds.get(0).server() : owner;
    }

    @Override
    public List<String> tagPerServer() {
        long servers = Arrays.stream(owners)
                .map(owner -> owner == null ? seeds.get(0).server() : owner)
                .distinct()
                .count();
        Map<ServerConnection, String> tags = new LinkedHashMap<>();
        for (int i = 0; tags.size() < servers; i++) {
            tags.putIfAbsent(owner(PROBE_TAG + i), PROBE_TAG + i);
        }
        return List.copyOf(tags.values());
    }

    @Override
    public ServerConnection redirect(ServerConnection from, String reply) {
        Member speaker = byAddress.values().stream()
                .filter(member -> member.server() == from)
                .findFirst()
                .orElse(seeds.get(0));
        String[] words = reply.split(" ", -1); // MOVED or ASK, the slot, and host:port.
        int colon = words[2].lastIndexOf(':');
        Member target = member(speaker, words[2].substring(0, colon), Integer.parseInt(words[2].substring(colon + 1)));
        if (words[0].equals("MOVED")) {
            owners[Integer.parseInt(words[1])] = target.server();
            clustered = true;
            doubt();
        }
        return target.server();
    }

    /** Asks the next node in turn for the map, unless one was just asked. This is how a failover is noticed. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // If this node does not answer, the next failure asks another.
    public void doubt() {
        if (byAddress.size() > 1 && refreshAt.passed()) {
            refreshAt = Deadline.in(ServerConnection.RETRY_GAP.toNanos());
            refresh(List.copyOf(byAddress.values()).get(Math.floorMod(turn++, byAddress.size())));
        }
    }

    /** Loads the map from {@code source}. Fails if that is down, or no part of a cluster. */
    private CompletableFuture<Void> refresh(Member source) {
        return source.server().send(redis -> redis.clusterSlots()).thenAccept(ranges -> adopt(source, ranges));
    }

    /** Each range is the first slot, the last slot, the primary, and its replicas. */
    private void adopt(Member speaker, List<Object> ranges) {
        Set<ServerConnection> listed = new HashSet<>();
        for (Object entry : ranges) {
            List<?> range = (List<?>) entry;
            List<ServerConnection> holders = range.subList(2, range.size()).stream()
                    .map(holder -> listed(speaker, (List<?>) holder).server())
                    .toList();
            listed.addAll(holders);
            int last = ((Number) range.get(1)).intValue();
            Arrays.fill(owners, ((Number) range.get(0)).intValue(), last + 1, holders.get(0));
            clustered = true;
        }
        for (Member member : ranges.isEmpty() ? List.<Member>of() : List.copyOf(byAddress.values())) {
            // This closes a seed that the cluster knows by another address too, which would be connected twice.
            if (!listed.contains(member.server()) && member.server().retire() && !seeds.contains(member)) {
                byAddress.values().remove(member);
            }
        }
    }

    /** A holder is its host, its port, its id, and a list of further names and values. */
    private Member listed(Member speaker, List<?> holder) {
        Member member = member(speaker, (String) holder.get(0), ((Number) holder.get(1)).intValue());
        if (holder.size() > 3 && holder.get(3) instanceof List<?> more && more.contains("hostname")) {
            String announced = (String) more.get(more.indexOf("hostname") + 1);
            if (!member.hostNames().contains(announced)) {
                member.hostNames().add(0, announced);
            }
        }
        return member;
    }

    /** A node that does not know its own address leaves the host out, which means that of the node that spoke. */
    private Member member(Member speaker, @Nullable String told, int port) {
        String host = told == null || told.isEmpty() ? speaker.host() : told;
        RedisURI seed = speaker.seed();
        return byAddress.computeIfAbsent(host + ":" + port, address -> {
            List<String> names =
                    new ArrayList<>(seeds.stream().map(Member::host).distinct().toList());
            return new Member(
                    new ServerConnection(
                            "Redis at " + address, connector, () -> connector.open(seed, host, port, names)),
                    host,
                    seed,
                    names);
        });
    }
}
