package io.slidelog.adaptive;

/** How a call ended, and so what it says about the dependency. */
public enum Outcome {
    /** The dependency answered. A sample, with its latency. */
    SUCCESS,
    /**
     * The dependency failed for a reason other than load. A sample, but its latency counts only if it was slow, and a
     * window that is mostly failures never raises the limit: failing fast is no sign of health.
     */
    DEPENDENCY_FAILURE,
    /** The call was given up on this side before it reached the dependency. No sample. */
    LOCAL_DROP,
    /** The call says nothing about load: it was cancelled, say, or answered from a cache. No sample. */
    IGNORED,
    /** The call timed out or the dependency shed it, as with a 429 or 503. A sample that lowers the limit. */
    OVERLOAD
}
