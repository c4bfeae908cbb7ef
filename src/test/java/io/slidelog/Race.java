package io.slidelog;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that start together. */
public final class Race {
    /** What one thread does; it returns a count. */
    public interface Runner {
        long run(int thread) throws Exception;
    }

    private Race() {}

    /** Returns the sum of the threads' counts, or throws what one of them threw. */
    public static long sum(int threads, Runner runner) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            CyclicBarrier start = new CyclicBarrier(threads);
            List<Callable<Long>> tasks = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                int thread = i;
                tasks.add(() -> {
                    start.await();
                    return runner.run(thread);
                });
            }
            long sum = 0;
            for (Future<Long> result : pool.invokeAll(tasks)) {
                sum += result.get();
            }
            return sum;
        } finally {
            pool.shutdownNow();
        }
    }
}
