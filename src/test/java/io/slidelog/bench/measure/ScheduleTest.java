package io.slidelog.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Limit;
import io.slidelog.bench.contender.Registry;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.workload.KeyStreams;
import io.slidelog.bench.workload.Workload;
import io.slidelog.local.Design;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScheduleTest {
    private static final Limit LIMIT = new Limit(100, Duration.ofMinutes(1));
    private static final int REQUESTS = 10_000;

    private static Schedule schedule(Preset preset) {
        List<Contender> all = Registry.builtIn().stream()
                .map(entrant -> entrant.describe(LIMIT))
                .toList();
        return new Schedule(new Plan(
                preset,
                all,
                Map.of(),
                List.of(),
                List.copyOf(EnumSet.range(Workload.UNIFORM, Workload.CHURN)),
                List.of(Dispatch.DIRECT, Dispatch.TASKS),
                List.of(2, 1),
                false,
                preset.measures(),
                preset.sweeps(),
                REQUESTS,
                LIMIT,
                null,
                null,
                250_000,
                List.of(),
                new KeyStreams(1, new long[0])));
    }

    private static List<Step> steps(Schedule schedule, String contender, Measure measure) {
        return schedule.jobs().stream()
                .filter(job -> job.contender().equals(contender))
                .flatMap(job -> job.steps().stream())
                .filter(step -> step.measure() == measure)
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void fullGivesEachDesignTenSamplesOver45Seconds(Design design) {
        Schedule full = schedule(Preset.FULL);
        List<Effort> efforts = steps(full, design.id(), Measure.TIME).stream()
                .filter(step -> step.cell().equals(full.timedCells().get(0)))
                .map(Step::effort)
                .toList();
        assertThat(efforts.stream().mapToInt(Effort::minSamples).sum()).isGreaterThanOrEqualTo(10);
        assertThat(efforts.stream().mapToDouble(Effort::seconds).sum()).isGreaterThanOrEqualTo(45);
        assertThat(efforts).allMatch(effort -> effort.maxSamples() == Integer.MAX_VALUE);
    }

    @ParameterizedTest
    @EnumSource(names = {"STANDARD", "FULL"})
    void theHeadlineComesFirstInItsJvmAndContendersTakeTurns(Preset preset) {
        Schedule schedule = schedule(preset);
        Cell headline = schedule.timedCells().get(0);
        assertThat(List.of(headline.workload(), headline.dispatch(), headline.threads()))
                .isEqualTo(List.of("uniform", Dispatch.DIRECT, 2));
        List<Job> jobs = schedule.jobs().stream()
                .filter(job -> job.steps().stream()
                        .anyMatch(step ->
                                step.measure() == Measure.TIME && step.cell().equals(headline)))
                .toList();
        assertThat(jobs).allMatch(job -> job.steps().get(0).cell().equals(headline) && !job.profiles());
        int round = jobs.size() / preset.headlineForks;
        assertThat(jobs.subList(0, round)).extracting(Job::contender).doesNotHaveDuplicates();
        assertThat(jobs.get(round).contender()).isNotEqualTo(jobs.get(0).contender());
    }

    @Test
    void aPeerAndADesignMeetTheSameCellsInTheSameOrder() {
        Schedule standard = schedule(Preset.STANDARD);
        for (Measure measure : Measure.values()) {
            assertThat(steps(standard, "guava", measure)).isEqualTo(steps(standard, "lock-free", measure));
        }
    }

    @Test
    void everyCellThatIsReportedIsMeasuredInSeveralForks() {
        Schedule full = schedule(Preset.FULL);
        Registry.builtIn().forEach(entrant -> {
            List<Step> steps = steps(full, entrant.id(), Measure.TIME);
            for (Cell cell : full.timedCells()) {
                if (full.takesPart(entrant.describe(LIMIT), cell)) {
                    assertThat(steps.stream().filter(step -> step.cell().equals(Cells.in(Cell.Sweep.NONE, cell))))
                            .as("%s in %s", entrant.id(), cell)
                            .hasSizeBetween(cell.sweep() == Cell.Sweep.NONE ? 3 : 2, 4);
                }
            }
        });
        assertThat(steps(full, "floor", Measure.TIME))
                .anyMatch(step -> step.cell().keys() == 10 * REQUESTS);
    }
}
