package io.slidelog.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import io.slidelog.CountingLimiter;
import io.slidelog.Decision;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.RefusalListener;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class ListenedLimiterTest {
    private final List<Object> heard = new ArrayList<>();
    private final CountingLimiter inner = new CountingLimiter(1).withPlan("pro", 2);
    private final RateLimiter limiter = listened(inner);

    private RateLimiter listened(RateLimiter other) {
        return new ListenedLimiter(other, List.of(heard::add));
    }

    private static List<Boolean> askInEveryWay(RateLimiter limiter) throws InterruptedException {
        return List.of(
                limiter.tryAcquire(1),
                limiter.tryAcquire("1"),
                limiter.decide(2, 1).allowed(),
                limiter.decide("2", 1).allowed(),
                limiter.decideAsync(3, 1).join().allowed(),
                limiter.decideAsync("3", 1).join().allowed(),
                limiter.hold(4, 1).allowed(),
                limiter.hold("4", 1).allowed(),
                limiter.acquire(5, 1, Duration.ZERO),
                limiter.acquire("5", 1, Duration.ZERO),
                limiter.holdAsync(6, 1).join().allowed(),
                limiter.holdAsync("6", 1).join().allowed());
    }

    @Test
    void hearsEachRefusalOfEachPlanOnceWithItsKey() throws Exception {
        assertThat(askInEveryWay(limiter)).containsOnly(true);
        assertThat(askInEveryWay(limiter.plan("pro"))).containsOnly(true);
        assertThat(limiter.peek(1).allowed()).isFalse();
        assertThat(limiter.peek("1").allowed()).isFalse();
        assertThat(heard).isEmpty();

        for (RateLimiter plan : List.of(limiter, limiter.plan("pro"))) {
            heard.clear();
            assertThat(askInEveryWay(plan)).containsOnly(false);
            assertThat(heard).containsExactly(1L, "1", 2L, "2", 3L, "3", 4L, "4", 5L, "5", 6L, "6");
        }
    }

    /** A default method that is not passed on would answer in the other limiter's place. */
    @Test
    void passesOnEveryMethod() throws Exception {
        for (Method method : RateLimiter.class.getMethods()) {
            if (!Modifier.isStatic(method.getModifiers())) {
                Method own = ListenedLimiter.class.getMethod(method.getName(), method.getParameterTypes());
                assertThat(own.getDeclaringClass()).as("%s", method).isEqualTo(ObservedLimiter.class);
            }
        }
    }

    @Test
    void aPlanChangesItsOwnLimitsAndClosesTheWhole() {
        RateLimiter pro = limiter.plan("pro");
        pro.changeLimits(List.of(Limit.parse("9/1d")));
        assertThat(pro.limits()).containsExactly(Limit.parse("9/1d"));
        assertThat(limiter.limits()).containsExactly(Limit.parse("1/1d"));
        assertThat(pro.plan("pro")).isSameAs(pro);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> limiter.plan("gold"))
                .withMessageContaining("pro");
        assertThatIllegalArgumentException().isThrownBy(() -> limiter.plan(null));
        pro.close();
        assertThat(inner.closed).isTrue();
    }

    @Test
    void findingAPlanAllocatesNothing() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        limiter.plan("pro");
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 10_000; i++) {
            limiter.plan("pro");
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(10_000);
    }

    @Test
    void anAcquireWaitsInTheOtherLimitersWayAndIsNoRefusalIfItSucceeds() throws Exception {
        RateLimiter patient = listened(new CountingLimiter(1) {
            @Override
            public boolean acquire(long key, int permits, Duration timeout) {
                return !decide(key, permits).allowed();
            }
        });
        assertThat(patient.acquire(1, 2, Duration.ZERO)).isTrue();
        assertThat(heard).isEmpty();
    }

    @Test
    void aLateAnswerKeepsItsMarkAndIsHeardThoughItsCallerHasLeft() {
        var answer = new CompletableFuture<Decision>();
        RateLimiter remote = listened(new CountingLimiter(1) {
            @Override
            public CompletableFuture<Decision> decideAsync(String key, int permits) {
                return answer;
            }
        });
        remote.decideAsync("gone", 1).cancel(false);
        CompletableFuture<Decision> awaited = remote.decideAsync("here", 1);
        assertThat(awaited).isNotDone();

        answer.complete(Decision.never(0, null).asFallback());
        assertThat(awaited.join().isFallback()).isTrue();
        assertThat(heard).containsExactlyInAnyOrder("gone", "here");
    }

    @Test
    void aListenerThatThrowsChangesNoAnswerAndIsLoggedEverMoreRarely() throws Exception {
        RefusalListener broken = key -> {
            throw new NoClassDefFoundError("audit");
        };
        RateLimiter guarded = new ListenedLimiter(inner, List.of(broken, heard::add));
        List<LogRecord> logged = new ArrayList<>();
        Logger logger = Logger.getLogger("io.slidelog");
        logger.setFilter(line -> !(line.getMessage().contains("refusal listener") && logged.add(line)));
        try {
            assertThat(askInEveryWay(guarded)).containsOnly(true);
            assertThat(askInEveryWay(guarded)).containsOnly(false);
        } finally {
            logger.setFilter(null);
        }
        assertThat(heard).hasSize(12);
        assertThat(logged)
                .hasSize(4)
                .allSatisfy(line -> assertThat(line.getThrown()).hasMessage("audit"));
        assertThat(logged.get(3).getMessage()).endsWith("8");
    }
}
