package io.slidelog.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ArchiveTest {
    private static int depth(Archive archive) {
        return archive instanceof Archive.Branch branch
                ? 1 + Math.max(depth(branch.older()), depth(branch.newer()))
                : 0;
    }

    @Test
    void staysShallowWhileRingsComeAndGo() {
        Archive archive = null;
        for (long time = 1; time <= 50_000; time++) {
            long[] ring = LogEdits.ringOf(3, time);
            archive = Archive.add(Archive.after(archive, time - 1000), ring, Ring.view(ring));
            if (time % 97 == 0) {
                assertThat(depth(archive)).isLessThanOrEqualTo(12);
                assertThat(archive.permits()).isEqualTo(3 * Math.min(time, 1000));
                assertThat(archive.timeOfPermit(3 * 50)).isEqualTo(time - 49);
            }
        }
    }
}
