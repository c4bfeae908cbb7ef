package io.slidelog.upstream;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Scopes by name, which knows at once whether one can be forgotten. Not thread-safe.
 *
 * <p>A scope is <em>pinned</em> while a caller or a permit needs it. The others change only with time, so they are kept
 * in the order of the time from which they can go. For most that is their last use.
 */
final class ScopeTable {
    /** A host has an empty name; a method and a group of the same name are different scopes. */
    record ScopeKey(String host, String name, boolean group) {}

    private static final class Entry {
        final ScopeKey key;
        final Scope scope;
        final long order;
        int pins;
        long forgettableAt;

        Entry(ScopeKey key, Scope scope, long order) {
            this.key = key;
            this.scope = scope;
            this.order = order;
        }
    }

    private final Map<ScopeKey, Entry> byKey = new HashMap<>();
    private final Map<Scope, Entry> byScope = new HashMap<>();
    private final Map<String, Integer> sizeByHost = new HashMap<>();
    private final TreeSet<Entry> idle = new TreeSet<>(
            Comparator.<Entry>comparingLong(entry -> entry.forgettableAt).thenComparingLong(entry -> entry.order));
    private final int capacity;
    private final boolean successorsProbe;
    private long added;

    ScopeTable(int capacity, boolean successorsProbe) {
        this.capacity = capacity;
        this.successorsProbe = successorsProbe;
    }

    int size() {
        return byKey.size();
    }

    int sizeOf(String host) {
        return sizeByHost.getOrDefault(host, 0);
    }

    @Nullable
    Scope get(ScopeKey key) {
        Entry entry = byKey.get(key);
        return entry == null ? null : entry.scope;
    }

    /** Returns whether there is room for one more. It forgets up to two, so that a table that is too full shrinks. */
    boolean makeRoom(long now) {
        int forgotten = 0;
        while (forgotten < 2 && size() >= capacity && !idle.isEmpty() && idle.first().forgettableAt <= now) {
            Entry entry = idle.first();
            idle.remove(entry);
            byKey.remove(entry.key);
            byScope.remove(entry.scope);
            sizeByHost.computeIfPresent(entry.key.host, (host, size) -> size == 1 ? null : size - 1);
            forgotten++;
        }
        return forgotten > 0 || size() < capacity;
    }

    Scope add(ScopeKey key, Scope scope, long now) {
        Entry entry = new Entry(key, scope, added++);
        entry.forgettableAt = now;
        byKey.put(key, entry);
        byScope.put(scope, entry);
        sizeByHost.merge(key.host, 1, Integer::sum);
        idle.add(entry);
        return scope;
    }

    /** Like {@link #unpin}, it does nothing for a scope that is not in this table. */
    void pin(Scope scope) {
        Entry entry = byScope.get(scope);
        if (entry != null && entry.pins++ == 0) {
            idle.remove(entry);
        }
    }

    void unpin(Scope scope, long now) {
        Entry entry = byScope.get(scope);
        if (entry != null && --entry.pins == 0) {
            entry.forgettableAt = scope.forgettableAt(now, successorsProbe);
            idle.add(entry);
        }
    }
}
