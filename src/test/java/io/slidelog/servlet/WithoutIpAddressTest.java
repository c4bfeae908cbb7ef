package io.slidelog.servlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.slidelog.Without;
import io.slidelog.local.LocalLimiter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class WithoutIpAddressTest {
    @Test
    void aHeaderKeyWorks() throws Exception {
        assertThat(Without.call("ipaddress", ByHeader.class)).isEqualTo(List.of(200, 429));
    }

    @Test
    void anAddressKeyNamesWhatIsMissing() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Without.call("ipaddress", ByAddress.class))
                .withMessageContaining("com.github.seancfoley:ipaddress");
    }

    private static RateLimitFilter.Builder filter() {
        return RateLimitFilter.builder(
                LocalLimiter.builder().limit(1, Duration.ofDays(1)).build());
    }

    public static final class ByHeader implements Callable<List<Integer>> {
        @Override
        public List<Integer> call() throws Exception {
            Site site = new Site();
            try {
                site.start(filter().keyByHeader("Key").build());
                return List.of(site.status("Key", "a"), site.status("Key", "a"));
            } finally {
                site.afterEach(null);
            }
        }
    }

    public static final class ByAddress implements Callable<RateLimitFilter> {
        @Override
        public RateLimitFilter call() {
            return filter().build();
        }
    }
}
