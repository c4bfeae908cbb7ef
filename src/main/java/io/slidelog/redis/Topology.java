package io.slidelog.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Which server holds which key. Used only on the store's loop. */
interface Topology {
    /** The start of a hash tag that is no client's. */
    String PROBE_TAG = "probe:";

    /** Starts to learn it. The result completes once more waiting would teach nothing, and may fail with a mistake. */
    CompletableFuture<?> start();

    ServerConnection owner(String key);

    /** For each server that holds keys, a hash tag that leads to it. */
    List<String> tagPerServer();

    /** The server that a {@code MOVED} or {@code ASK} reply from {@code speaker} names. */
    ServerConnection redirect(ServerConnection speaker, String reply);

    /** A call has failed, which may mean that another server has taken over. */
    void doubt();
}
