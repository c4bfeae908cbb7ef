package io.slidelog.upstream;

import io.slidelog.Limit;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** What the builder has checked and the desk needs. */
record UpstreamSettings(
        List<Limit> hostLimits,
        Map<String, List<Limit>> methodLimits,
        List<Dialect> dialects,
        boolean spread,
        int maxQueue,
        long maxWaitNanos,
        long permitTimeoutNanos,
        int maxHosts,
        int maxMethods,
        LongSupplier clock,
        Timer timer,
        RandomGenerator random) {}
