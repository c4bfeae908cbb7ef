package io.slidelog.bench.simulate;

import io.slidelog.adaptive.Outcome;
import io.slidelog.adaptive.Permit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * One candidate in one scenario, event by event in virtual time.
 *
 * <p>Calls arrive as a Poisson process, whatever became of earlier ones, and a rejected call is gone. Each arrival draws
 * its service time before the limiter is asked, so every candidate meets the same calls. A client gives up after the
 * time-out and reports overload, but the dependency cannot know that and still does the work, which is how overload
 * destroys goodput. Calls beyond its backlog are lost, and time out too.
 */
final class Simulation {
    private static final int BACKLOG_PER_WORKER = 100;

    private final Dependency dependency;
    private final Scenario scenario;
    private final SimulatedLimiter candidate;
    private final SplittableRandom seeds;
    private final Random random;
    private final List<SimulatedLimiter.Client> clients = new ArrayList<>();
    private final PriorityQueue<Call> serving = new PriorityQueue<>(Comparator.comparingLong(call -> call.finish));
    private final ArrayDeque<Call> backlog = new ArrayDeque<>();
    /** Admitted calls, oldest first, which is also the order in which they time out. */
    private final ArrayDeque<Call> awaited = new ArrayDeque<>();

    private final ScenarioRun run;
    private long now;
    private int step;

    private static final class Call {
        final Permit permit;
        final long start;
        final long serviceNanos;
        long finish;
        boolean ended;

        Call(Permit permit, long start, long serviceNanos) {
            this.permit = permit;
            this.start = start;
            this.serviceNanos = serviceNanos;
        }
    }

    private Simulation(Dependency dependency, Scenario scenario, SimulatedLimiter candidate) {
        this.dependency = dependency;
        this.scenario = scenario;
        run = new ScenarioRun(dependency, scenario, candidate);
        this.candidate = candidate;
        seeds = new SplittableRandom(dependency.seed());
        random = new Random(seeds.nextLong()); // Its algorithms are specified, so every JDK gives the same run.
    }

    static ScenarioRun run(Dependency dependency, Scenario scenario, SimulatedLimiter candidate) {
        Simulation simulation = new Simulation(dependency, scenario, candidate);
        for (; simulation.step < Scenario.STEPS; simulation.step++) {
            simulation.runStep();
        }
        return simulation.run;
    }

    private void runStep() {
        if (clients.size() < scenario.clients()) {
            long origin = seeds.nextLong(1L << 60); // Processes share no clock.
            clients.add(candidate.create(dependency, scenario.clients(), seeds.nextLong(), () -> origin + now));
        }
        long end = scenario.stepNanos(dependency) * (step + 1);
        long arrival = nextArrival();
        while (true) {
            startWork();
            long finish = serving.isEmpty() ? Long.MAX_VALUE : serving.element().finish;
            long timeout = nextTimeout();
            now = Math.min(Math.min(end, arrival), Math.min(finish, timeout));
            if (now == finish) {
                end(serving.remove(), Outcome.SUCCESS);
            } else if (now == timeout) {
                end(awaited.remove(), Outcome.OVERLOAD);
            } else if (now == arrival) {
                arrive();
                arrival = nextArrival();
            } else {
                run.endStep(step);
                return;
            }
        }
    }

    private long nextArrival() {
        return now
                + Math.round(
                        -StrictMath.log(1 - random.nextDouble()) * 1e9 / scenario.offeredPerSecond(dependency, step));
    }

    private long nextTimeout() {
        while (!awaited.isEmpty() && awaited.element().ended) {
            awaited.remove();
        }
        return awaited.isEmpty() ? Long.MAX_VALUE : awaited.element().start + dependency.timeoutNanos();
    }

    private void arrive() {
        long serviceNanos = Math.round(dependency.serviceNanos(random.nextGaussian()) * scenario.slowdown(step));
        run.offered(step, limit());
        clients.get(random.nextInt(clients.size()))
                .tryAcquire()
                .get()
                .ifPresentOrElse(
                        permit -> {
                            Call call = new Call(permit, now, serviceNanos);
                            awaited.add(call);
                            if (backlog.size() < BACKLOG_PER_WORKER * dependency.workers()) {
                                backlog.add(call);
                            }
                        },
                        () -> run.rejected(step));
    }

    private void startWork() {
        while (!backlog.isEmpty() && serving.size() < scenario.workers(dependency, step)) {
            Call call = backlog.remove();
            call.finish = now + call.serviceNanos;
            serving.add(call);
        }
    }

    private void end(Call call, Outcome outcome) {
        if (!call.ended) {
            call.ended = true;
            call.permit.complete(outcome);
            run.ended(step, now - call.start, outcome == Outcome.SUCCESS);
        }
    }

    private int limit() {
        int sum = 0;
        for (SimulatedLimiter.Client client : clients) {
            sum += client.limit().getAsInt();
        }
        return sum;
    }
}
