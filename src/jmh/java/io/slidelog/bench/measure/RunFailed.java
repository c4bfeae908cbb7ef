package io.slidelog.bench.measure;

/** A measuring JVM failed, and the run with it. The message names the contender and holds the cause. */
public final class RunFailed extends Exception {
    private static final long serialVersionUID = 1;

    RunFailed(String message) {
        super(message);
    }
}
