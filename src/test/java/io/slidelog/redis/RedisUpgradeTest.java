package io.slidelog.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Hold;
import io.slidelog.Limit;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A rolling deploy: the released jar and this code on the same keys. */
class RedisUpgradeTest extends OnOneServer {
    private static final Path JAR = Path.of("src", "test", "released", "slidelog-0.1.0.jar");

    /** Takes slidelog's classes and scripts from the released jar alone, and the libraries from the tests. */
    private static final class ReleasedLoader extends URLClassLoader {
        ReleasedLoader() throws Exception {
            super(new URL[] {JAR.toUri().toURL()}, RedisUpgradeTest.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("io.slidelog.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> known = findLoadedClass(name);
            return known == null ? findClass(name) : known;
        }

        @Override
        public URL getResource(String name) {
            return findResource(name);
        }
    }

    /** An instance of release 0.1.0 with 40 per 100 days and 90 per 900 days. */
    private final class Released {
        private final Class<?> type;
        private final Object limiter;

        Released(Algorithm algorithm) throws Exception {
            ClassLoader loader = closing(new ReleasedLoader());
            type = loader.loadClass(RedisLimiter.class.getName());
            assertThat(type.getProtectionDomain().getCodeSource().getLocation().getPath())
                    .endsWith("0.1.0.jar");
            Class<?> algorithms = loader.loadClass(Algorithm.class.getName());
            Object builder = type.getMethod("builder").invoke(null);
            Class<?> settings = builder.getClass();
            settings.getMethod("uri", String.class).invoke(builder, server.uri());
            settings.getMethod("prefix", String.class).invoke(builder, "app");
            settings.getMethod("timeout", Duration.class).invoke(builder, Fixtures.PATIENT);
            settings.getMethod("algorithm", algorithms)
                    .invoke(builder, algorithms.getField(algorithm.name()).get(null));
            for (Limit limit : Fixtures.limits(LIMITS)) {
                settings.getMethod("limit", long.class, Duration.class)
                        .invoke(builder, limit.permits(), limit.window());
            }
            limiter = closing((AutoCloseable) settings.getMethod("build").invoke(builder));
        }

        /** The permits that are left after the call. */
        long decide(String key, int permits) throws Exception {
            Object decision = type.getMethod("decide", String.class, int.class).invoke(limiter, key, permits);
            assertThat(type.getMethod("fallbackCount").invoke(limiter)).isEqualTo(0L);
            return (long) decision.getClass().getMethod("remaining").invoke(decision);
        }

        void reset(String key) throws Exception {
            type.getMethod("reset", String.class).invoke(limiter, key);
        }
    }

    private static final String[] LIMITS = {"40/100d", "90/900d"};

    @ParameterizedTest
    @EnumSource
    void oldAndNewInstancesShareOneCount(Algorithm algorithm) throws Exception {
        Released old = new Released(algorithm);
        RedisLimiter now = open(builder(LIMITS).algorithm(algorithm));
        Random random = new Random(1);
        for (String key : List.of("alice", "}b é")) {
            long left = 40;
            for (int step = 0; step < 40; step++) {
                int permits = 1 + random.nextInt(4);
                left -= permits <= left ? permits : 0;
                assertThat(
                                random.nextBoolean()
                                        ? old.decide(key, permits)
                                        : now.decide(key, permits).remaining())
                        .isEqualTo(left);
            }
            assertThat(left).isZero();
            now.reset(key);
            assertThat(old.decide(key, 1)).isEqualTo(39);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SLIDING_LOG", "FIXED_WINDOW"})
    void anOldInstanceSeesRefundsDebtsAndTheChargesOfPlans(Algorithm algorithm) throws Exception {
        Released old = new Released(algorithm);
        RedisLimiter now = open(builder(LIMITS).algorithm(algorithm).plan("pro", Limit.parse("500/2000d")));
        assertThat(old.decide("k", 2)).isEqualTo(38);
        Hold first = now.hold("k", 10);
        Hold second = now.plan("pro").hold("k", 10);
        assertThat(old.decide("k", 3)).isEqualTo(15);
        first.settle(1);
        assertThat(old.decide("k", 1)).isEqualTo(23);
        second.settle(50);
        assertThat(old.decide("k", 1)).isZero();
        assertThat(now.peek("k").allowed()).isFalse();
    }

    @Test
    void anOldInstancesResetVoidsAHold() throws Exception {
        Released old = new Released(Algorithm.SLIDING_LOG);
        RedisLimiter now = open(builder(LIMITS));
        Hold refunded = now.hold("k", 5);
        Hold overrun = now.hold("k", 5);
        old.reset("k");
        assertThat(old.decide("k", 5)).isEqualTo(35);
        refunded.cancel();
        overrun.settle(20);
        assertThat(now.peek("k").remaining()).isEqualTo(35);
    }
}
