package io.slidelog.bench.report;

import java.util.List;
import java.util.regex.Pattern;

/** What a sampled thread was doing, as far as the names in its stack tell. */
enum Activity {
    COLLECTOR(
            "the garbage collector",
            "(void )?(G1|PS[A-Z]|Z[A-Z]|Shenandoah|DefNew|GenCollect|Serial|Parallel|VM_G1|VM_Parallel|VM_Gen"
                    + "|ConcurrentGCThread|GangWorker|WorkerThread).*::.*"),
    LOCKS(
            "locks",
            "(Reentrant\\w*Lock|StampedLock|AbstractQueued\\w*Synchronizer|LockSupport)[.$].*|Unsafe\\.(un)?park"
                    + "|(ObjectMonitor|(Object|Lightweight)Synchronizer|Parker)::.*|\\w+::\\w*monitor_?(enter|exit|locking|unlocking).*"),
    MAP("finding and storing the key", "(\\w*(Map|Cache|Segment|Table|Slot))[.$].*|String\\.(hashCode|equals)"),
    CLOCK(
            "the clock",
            "os::javaTime.*|\\w*(clock_gettime|gettimeofday).*|\\[vdso]|System\\.(nanoTime|currentTimeMillis)"),
    COMPILER("the JIT compiler", "CompileBroker::.*"),
    /** The limiter's own arithmetic, the benchmark's loop, and whatever the compiler folded into them. */
    OTHER("other code", ".*\\.(lambda\\$.*|<init>)");

    private final String label;
    private final Pattern frames;

    Activity(String label, String frames) {
        this.label = label;
        this.frames = Pattern.compile("(?:[\\w./]*[/.](?=[A-Z]))?(?:" + frames + ")");
    }

    String label() {
        return label;
    }

    /**
     * The innermost frame that tells decides: a lock inside a map counts as a lock, and a bucket that a map's callback
     * builds does not count as the map.
     *
     * @param stack outermost frame first
     */
    static Activity of(List<String> stack) {
        // The collector and the compiler have clocks and tables of their own, which are not the limiter's.
        for (Activity whole : List.of(COMPILER, COLLECTOR)) {
            if (stack.stream().anyMatch(whole::names)) {
                return whole;
            }
        }
        for (int depth = stack.size() - 1; depth >= 0; depth--) {
            for (Activity activity : List.of(LOCKS, CLOCK, MAP, OTHER)) {
                if (activity.names(stack.get(depth))) {
                    return activity;
                }
            }
        }
        return OTHER;
    }

    private boolean names(String frame) {
        return frames.matcher(frame).matches();
    }
}
