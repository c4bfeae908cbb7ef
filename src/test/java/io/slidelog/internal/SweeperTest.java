package io.slidelog.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class SweeperTest {
    @Test
    void goesOnAfterAnErrorEvenIfItCannotBeLogged() throws Exception {
        Logger logger = Logger.getLogger("io.slidelog");
        logger.setFilter(entry -> {
            throw new OutOfMemoryError("while logging");
        });
        CountDownLatch sweeps = new CountDownLatch(3);
        Sweeper sweeper = new Sweeper(1_000_000, () -> {
            sweeps.countDown();
            if (sweeps.getCount() > 0) {
                throw new OutOfMemoryError("while sweeping");
            }
        });
        try (sweeper) {
            assertThat(sweeps.await(30, TimeUnit.SECONDS)).isTrue();
        } finally {
            logger.setFilter(null);
        }
    }
}
