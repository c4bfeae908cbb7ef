package io.slidelog.bench.measure;

import java.io.IOException;
import java.io.Serializable;
import org.openjdk.jmh.runner.RunnerException;

/** Finds something out about a trial. It is sent to the contender's JVM and runs there, and its result is sent back. */
interface Meter<T> extends Serializable {
    T measure(Trial trial) throws IOException, RunnerException;
}
