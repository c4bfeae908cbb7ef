package io.slidelog.adaptive;

/** The right to have one call in flight. Complete it on every path, from any thread. */
public interface Permit {
    /**
     * Gives the permit back. The time since it was granted is the call's latency.
     *
     * @return false, having changed nothing, if the permit was already completed, reaped, or granted before a reset
     */
    boolean complete(Outcome outcome);
}
