package io.slidelog.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs a script at most once, within a time-out, and blocks no thread. */
interface ScriptRunner {
    /**
     * The script's reply, which completes on the store's loop. If it fails, with {@link NoAnswer}, the script ran once or
     * not at all.
     *
     * @param keys at least one, all in one hash slot
     */
    CompletableFuture<List<Long>> run(Script script, String[] keys, String[] arguments);
}
