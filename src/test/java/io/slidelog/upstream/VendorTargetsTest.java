package io.slidelog.upstream;

import static io.slidelog.upstream.VirtualTime.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.upstream.StrictQuota.Algorithm;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** For every dialect, in virtual time: one process meets no refusal at 90% of the quota, and four meet under 5%. */
class VendorTargetsTest {
    private static final long WINDOWS = 12;

    /** Each is a limit and its seconds. Shopify's are fixed by its documents. */
    private static List<int[]> quotas(Vendor vendor) {
        return vendor == Vendor.SHOPIFY
                ? List.of(new int[] {40, 20}, new int[] {80, 20})
                : List.of(new int[] {20, 2}, new int[] {60, 60});
    }

    @ParameterizedTest
    @EnumSource
    void oneProcess(Vendor vendor) {
        for (int[] quota : quotas(vendor)) {
            VendorServer server =
                    new Fleet(vendor.server(quota[0], quota[1]), vendor.name().hashCode()).run(1, WINDOWS * quota[1]);
            assertThat(server.refused).isZero();
            assertThat(server.admitted).isGreaterThanOrEqualTo(WINDOWS * quota[0] * 9 / 10);
        }
    }

    @ParameterizedTest
    @EnumSource
    void fourProcesses(Vendor vendor) {
        for (int[] quota : quotas(vendor)) {
            VendorServer server =
                    new Fleet(vendor.server(quota[0], quota[1]), vendor.name().hashCode()).run(4, WINDOWS * quota[1]);
            assertFewRefused(server);
            assertThat(server.admitted).isGreaterThanOrEqualTo(WINDOWS * quota[0] * 8 / 10);
        }
    }

    @Test
    void fourProcessesShareAQuotaOfFive() {
        VendorServer server = new Fleet(Vendor.DISCORD.server(5, 5), 1).run(4, 40 * 5);
        assertFewRefused(server);
        assertThat(server.admitted).isGreaterThanOrEqualTo(180);
    }

    @ParameterizedTest
    @EnumSource
    void fourProcessesThatStartOneAfterAnother(Vendor vendor) {
        int[] quota = quotas(vendor).get(0);
        Fleet fleet = new Fleet(vendor.server(quota[0], quota[1]), vendor.name().hashCode());
        fleet.startGapNanos = 1300 * VirtualTime.MILLISECOND;
        assertFewRefused(fleet.run(4, 3 * WINDOWS * quota[1]));
    }

    @Test
    void aLargerCrowdIsLearnedFromItsRefusals() {
        assertFewRefused(new Fleet(Vendor.GITHUB.server(100, 60), 1).run(12, 100 * 60));
    }

    @ParameterizedTest
    @EnumSource
    void aServerNeedNotCountAsItsHeadersSuggest(Algorithm algorithm) {
        for (Vendor vendor : List.of(Vendor.COMMON_EPOCH, Vendor.DRAFT_7, Vendor.OPENAI, Vendor.ANTHROPIC)) {
            for (int seconds : new int[] {1, 10}) {
                VendorServer server =
                        new Fleet(vendor.server(algorithm, 20, seconds), seconds).run(1, WINDOWS * seconds);
                assertThat(server.refused).as(vendor + " over " + seconds).isZero();
                assertThat(server.admitted).isGreaterThanOrEqualTo(WINDOWS * 20 / 2);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"OPENAI, true", "OPENAI, false", "ANTHROPIC, true", "ANTHROPIC, false"})
    void tokensAreTheLimit(Vendor vendor, boolean statesCost) {
        for (int processes : new int[] {1, 4}) {
            Fleet fleet = new Fleet(vendor.server(5000, 60).tokensPerWindow(60_000), 1);
            fleet.statesCost = statesCost;
            fleet.tokens = random -> statesCost ? random.nextLong(200, 2000) : random.nextLong(800, 1200);
            fleet.workNanos = 5 * SECOND;
            VendorServer server = fleet.run(processes, WINDOWS * 60);
            assertFewRefused(server);
            assertThat(processes == 1 ? server.refused : 0).isZero();
            assertThat(server.tokensAdmitted).isGreaterThanOrEqualTo(WINDOWS * 54_000);
        }
    }

    @Test
    void gitHubPathsThatAreNeverTheSameShareTheirResource() {
        Fleet fleet = new Fleet(Vendor.GITHUB.server(30, 60), 1);
        fleet.path = random -> (random.nextBoolean() ? "/search/q" : "/users/u") + random.nextInt(1_000_000);
        VendorServer server = fleet.run(1, WINDOWS * 60);
        assertThat(server.refused).isZero();
        assertThat(server.admitted).isGreaterThanOrEqualTo(2 * WINDOWS * 27);
    }

    @Test
    void discordRoutesShareABucketInEachChannel() {
        Fleet fleet = new Fleet(Vendor.DISCORD.server(5, 5), 1);
        fleet.path = random -> "/channels/" + random.nextInt(2) + (random.nextBoolean() ? "/messages" : "/pins");
        fleet.callers = 32;
        VendorServer server = fleet.run(1, WINDOWS * 5);
        assertThat(server.refused).isZero();
        assertThat(server.admitted).isGreaterThanOrEqualTo(WINDOWS * 9);
    }

    private static void assertFewRefused(VendorServer server) {
        assertThat(server.refused)
                .as("refused beside %d admitted", server.admitted)
                .isLessThan((int) (server.refused + server.admitted) / 20);
    }
}
