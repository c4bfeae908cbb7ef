package io.slidelog.adaptive;

import java.util.Arrays;

/**
 * The permits in flight, so that abandoned ones can be found. A permit is a slot and a ticket that is never used again,
 * and counts only while its slot holds that ticket. The table holds no references, since storing a young object in an old
 * one costs a memory fence under G1. It grows to the most permits ever out at once. Not thread-safe.
 */
final class Slots {
    private static final long FREE = 0;

    private long[] tickets = {};
    private long[] starts = {};
    private int[] accounts = {};
    /** From {@code taken} on, the numbers of the free slots. */
    private int[] free = {};

    private int taken;
    private long lastTicket = FREE;

    int taken() {
        return taken;
    }

    int capacity() {
        return tickets.length;
    }

    /** Returns a slot that now holds a new ticket. */
    int take(int account, long start) {
        if (taken == capacity()) {
            grow();
        }
        int slot = free[taken++];
        tickets[slot] = ++lastTicket;
        starts[slot] = start;
        accounts[slot] = account;
        return slot;
    }

    /** Frees a slot that is taken, and returns its account. */
    int release(int slot) {
        tickets[slot] = FREE;
        free[--taken] = slot;
        return accounts[slot];
    }

    boolean isTaken(int slot) {
        return tickets[slot] != FREE;
    }

    long ticket(int slot) {
        return tickets[slot];
    }

    long start(int slot) {
        return starts[slot];
    }

    private void grow() {
        int capacity = Math.max(8, 2 * capacity());
        tickets = Arrays.copyOf(tickets, capacity);
        starts = Arrays.copyOf(starts, capacity);
        accounts = Arrays.copyOf(accounts, capacity);
        free = new int[capacity];
        Arrays.setAll(free, slot -> slot);
    }
}
