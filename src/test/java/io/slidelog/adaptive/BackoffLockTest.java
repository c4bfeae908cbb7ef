package io.slidelog.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class BackoffLockTest {
    @Test
    void aLongWaitSleepsAndKeepsAnInterrupt() throws Exception {
        var lock = new BackoffLock();
        lock.lock();
        var task = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            lock.lock();
            return Thread.interrupted();
        });
        Thread thread = new Thread(task);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }
        assertThat(task.isDone()).isFalse();
        lock.unlock();
        assertThat(task.get()).isTrue();
    }
}
