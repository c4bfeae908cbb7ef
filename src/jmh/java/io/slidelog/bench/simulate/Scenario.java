package io.slidelog.bench.simulate;

import java.util.Arrays;
import java.util.List;

/**
 * What happens to the traffic and the dependency. A run has {@link #STEPS} equal steps, and conditions change only between
 * them. A phase is the part of a stretch that is judged: what is left once a limiter has had time to settle.
 */
public enum Scenario {
    STEADY("steady", "Steady overload", "Twice the capacity is offered throughout.", new Phase("settled", 30, 120)),
    HALVES(
            "halves",
            "Capacity halves and returns",
            "Twice the full capacity is offered. Half the workers are gone for the middle third.",
            new Phase("before", 20, 40),
            new Phase("halved", 50, 80),
            new Phase("returned", 90, 120)),
    BURST(
            "burst",
            "Burst",
            "Half the capacity is offered, and four times the capacity for the middle third.",
            new Phase("during", 50, 80),
            new Phase("after", 90, 120)),
    DRIFT(
            "drift",
            "Slow drift",
            "Twice the first capacity is offered, while the service time slowly doubles.",
            new Phase("settled", 30, 120)),
    SPARSE(
            "sparse",
            "Sparse traffic",
            "A fiftieth of the capacity is offered. There is nothing to limit, and little to learn from.",
            new Phase("settled", 30, 120)),
    SHARED(
            "shared",
            "Four clients, one dependency",
            "Steady overload from four clients that start one by one, each with a limiter of its own. The limit drawn is"
                    + " their sum.",
            new Phase("settled", 30, 120)),
    FLEET(
            "fleet",
            "Sixteen clients, one dependency",
            "Steady overload from sixteen clients that start one by one, each with a limiter of its own. The limit drawn"
                    + " is their sum.",
            new Phase("settled", 30, 120));

    static final int STEPS = 120;

    private final String id;
    private final String title;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Phase> phases;

    /** The steps from {@code from} up to, but without, {@code to}. */
    record Phase(String name, int from, int to) {}

    Scenario(String id, String title, String description, Phase... phases) {
        this.id = id;
        this.title = title;
        this.description = description;
        this.phases = List.of(phases);
    }

    /** The scenario with this name on the command line. */
    public static Scenario named(String id) {
        return Arrays.stream(values())
                .filter(scenario -> scenario.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("--scenario must be one of "
                        + Arrays.stream(values()).map(Scenario::id).toList() + ", but was \"" + id + "\""));
    }

    String id() {
        return id;
    }

    String title() {
        return title;
    }

    String description() {
        return description;
    }

    List<Phase> phases() {
        return phases;
    }

    int clients() {
        return switch (this) {
            case SHARED -> 4;
            case FLEET -> 16;
            default -> 1;
        };
    }

    /**
     * A run lasts 6,000 service times and at least 30 s, so that a slow dependency gives a limiter as many calls to learn
     * from as a fast one. With several clients it lasts four times as long, since their limits can creep up slowly.
     */
    long stepNanos(Dependency dependency) {
        return (clients() > 1 ? 4 : 1) * Math.max(30_000_000_000L, 6000 * dependency.latencyNanos()) / STEPS;
    }

    double stepSeconds(Dependency dependency) {
        return (double) stepNanos(dependency) / 1e9;
    }

    int workers(Dependency dependency, int step) {
        return this == HALVES && inMiddleThird(step) ? dependency.workers() / 2 : dependency.workers();
    }

    /** The service time as a multiple of the first. */
    double slowdown(int step) {
        return this == DRIFT ? 1 + (double) step / STEPS : 1;
    }

    double offeredPerSecond(Dependency dependency, int step) {
        double load =
                switch (this) {
                    case BURST -> inMiddleThird(step) ? 4 : 0.5;
                    case SPARSE -> 0.02;
                    default -> 2;
                };
        return load * capacityPerSecond(dependency, 0);
    }

    double capacityPerSecond(Dependency dependency, int step) {
        return workers(dependency, step) * 1000.0 / (dependency.latencyMillis() * slowdown(step));
    }

    private static boolean inMiddleThird(int step) {
        return step >= STEPS / 3 && step < 2 * STEPS / 3;
    }
}
