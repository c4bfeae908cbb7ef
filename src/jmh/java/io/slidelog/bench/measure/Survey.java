package io.slidelog.bench.measure;

import io.slidelog.bench.plan.Measure;
import io.slidelog.bench.plan.Plan;
import io.slidelog.bench.plan.Schedule;
import io.slidelog.bench.plan.Step;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.MemoryInUse;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Profile;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Takes every measure of the contenders but time, in JVMs that time nothing. */
final class Survey {
    final List<Audit> audits = new ArrayList<>();
    final List<Latency> latencies = new ArrayList<>();
    final List<Pause> pauses = new ArrayList<>();
    final List<Profile> profiles = new ArrayList<>();
    final List<Memory> memory = Collections.synchronizedList(new ArrayList<>());
    final List<MemoryInUse> memoryInUse = Collections.synchronizedList(new ArrayList<>());
    final List<Skipped> skipped = Collections.synchronizedList(new ArrayList<>());

    private final Plan plan;
    private final Schedule schedule;
    private final Launcher launcher;
    private final Progress progress;

    Survey(Plan plan, Schedule schedule, Launcher launcher, Progress progress) {
        this.plan = plan;
        this.schedule = schedule;
        this.launcher = launcher;
        this.progress = progress;
    }

    /** Everything that it measures of a contender. */
    static List<Step> steps(Schedule schedule, Contender contender) {
        return Arrays.stream(Measure.values())
                .flatMap(measure -> schedule.steps(contender, measure).stream())
                .toList();
    }

    void run() throws IOException, InterruptedException, RunFailed {
        for (List<Contender> members : plan.heaps().heats(plan.contenders(), launcher::heap)) {
            try (Heat heat = new Heat(launcher, members, 0, launcher::heap, List.of())) {
                // Memory is the one measure that a busy machine cannot change.
                heat.together(members, contender -> weigh(heat, contender));
                for (Contender contender : members) {
                    for (Step step : schedule.steps(contender, Measure.LATENCY)) {
                        take(heat, contender, step, LatencyMeter::measure, latencies::add);
                    }
                    for (Step step : schedule.steps(contender, Measure.AUDIT)) {
                        take(heat, contender, step, Auditor::measure, audits::add);
                    }
                }
            }
        }
        for (Contender contender : plan.contenders()) {
            try (Heat alone = new Heat(
                    launcher, List.of(contender), 0, any -> plan.heaps().large(), List.of())) {
                for (Step step : schedule.steps(contender, Measure.PAUSE)) {
                    take(alone, contender, step, PauseMeter::measure, pauses::add);
                }
            }
            for (Step step : schedule.steps(contender, Measure.PROFILE)) {
                profile(contender, step);
            }
        }
    }

    private void weigh(Heat heat, Contender contender) throws IOException, InterruptedException, RunFailed {
        for (Step step : schedule.steps(contender, Measure.MEMORY)) {
            if (Workload.named(step.cell().workload()) == Workload.CYCLE) {
                take(heat, contender, step, MemoryMeter::measure, memory::add);
            } else {
                take(heat, contender, step, MemoryMeter::inUse, memoryInUse::add);
            }
        }
    }

    private void profile(Contender contender, Step step) throws IOException, InterruptedException, RunFailed {
        String folder = launcher.mailbox.folder().toString();
        boolean headline =
                Workload.named(step.cell().workload()) == plan.headline().workload();
        try (Heat alone = new Heat(launcher, List.of(contender), 0, launcher::heap, Profiler.JVM_FLAGS)) {
            take(alone, contender, step, trial -> Profiler.measure(trial, Path.of(folder), headline), profiles::addAll);
        }
    }

    private <T> void take(Heat heat, Contender contender, Step step, Meter<T> meter, Consumer<T> keep)
            throws IOException, InterruptedException, RunFailed {
        progress.step(Names.of(step.measure()) + ": " + contender.id());
        try {
            keep.accept(heat.ask(contender, step, meter));
        } catch (NotMeasured e) {
            if (step.measure() == Measure.PROFILE) {
                profiles.addAll(Profiler.missing(contender.id(), step, e.reason()));
            } else {
                skipped.add(new Skipped(contender.id(), Names.of(step.measure()), step.cell(), e.reason()));
            }
        }
    }
}
