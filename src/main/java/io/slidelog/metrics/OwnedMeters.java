package io.slidelog.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The meters that one binder has registered.
 *
 * <p>Asked for a meter whose name and tags it knows, a registry hands back the old meter, which goes on reading the old
 * limiter. So a binder takes the name over by removing that meter. The old binder may be closed after that, and must then
 * leave the new meter alone.
 */
final class OwnedMeters {
    /** One for all binders, since they hand meters to each other. */
    private static final Object LOCK = new Object();

    private record Registered(MeterRegistry registry, Meter meter) {}

    private final List<Registered> registered = new ArrayList<>();

    /** Registers a meter in place of any with the same name and tags. Pass a builder's {@code register} method. */
    void add(MeterRegistry registry, Function<MeterRegistry, Meter> register) {
        synchronized (LOCK) {
            // Registering finds the old meter even if a filter has renamed it, which a search by name would not.
            registry.remove(register.apply(registry));
            registered.add(new Registered(registry, register.apply(registry)));
        }
    }

    /** Removes those that no other binder has taken over. */
    @SuppressWarnings("ReferenceEquality") // A meter equals its successor.
    void removeAll() {
        synchronized (LOCK) {
            for (Registered each : registered) {
                if (each.registry().getMeters().stream().anyMatch(meter -> meter == each.meter())) {
                    each.registry().remove(each.meter());
                }
            }
            registered.clear();
        }
    }
}
