package io.slidelog.bench.contender;

import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Contender.Promise;
import io.slidelog.local.Design;
import io.slidelog.local.LocalLimiter;
import io.slidelog.local.WhenFull;

/** slidelog's designs, built through the public builder with nothing set but what the cell asks of everybody. */
final class Designs {
    private static final String BUILD = """
            LocalLimiter limiter = LocalLimiter.builder()
                    .design(Design.$DESIGN)
                    .limit($PERMITS, $WINDOW)$EACH
                    .build();
            """;

    private Designs() {}

    static Entrant single(Design design) {
        return new Entrant(
                design.id(),
                Kind.DESIGN,
                promise(design.promise()),
                design.structure(),
                difference(design.promise()),
                BUILD.replace("$DESIGN", design.name()) + "boolean allowed = limiter.tryAcquire(key);",
                spec -> new LimiterSubject(build(design, spec)));
    }

    static Entrant batched(Design design) {
        return new Entrant(
                design.id() + "-batched",
                Kind.BATCHED,
                promise(design.promise()),
                design.id() + " through tryAcquireAll, a chunk of keys at a time",
                difference(design.promise()),
                BUILD.replace("$DESIGN", design.name()) + "int admitted = limiter.tryAcquireAll(keys, allowed);",
                spec -> new Batched(build(design, spec)));
    }

    static Promise promise(Design.Promise promise) {
        return Promise.valueOf(promise.name());
    }

    static String difference(Design.Promise promise) {
        return switch (promise) {
            case EXACT -> "";
            case NEVER_OVER -> "It never exceeds the limit, but in a race it may refuse a request that had room.";
            case RATE_AND_BURST ->
                "A full bucket and its refill can both be spent in one window: nearly twice the limit.";
            case COUNT_PER_WINDOW -> "Nearly twice the limit can pass across the edge between two fixed windows.";
            case NONE -> "It promises nothing under threads: a race can let any number of requests through.";
        };
    }

    private static LocalLimiter build(Design design, LimiterSpec spec) {
        LocalLimiter.Builder builder = LocalLimiter.builder().design(design);
        spec.limits().forEach(builder::limit);
        if (spec.presized()) {
            builder.expectedKeys(spec.keys());
        }
        if (spec.maxKeys() > 0) {
            builder.maxKeys(spec.maxKeys(), WhenFull.REFUSE);
        }
        return builder.build();
    }

    private static final class Batched extends LimiterSubject {
        private final LocalLimiter limiter;

        Batched(LocalLimiter limiter) {
            super(limiter);
            this.limiter = limiter;
        }

        @Override
        public int admit(long[] keys, boolean[] answers) {
            return limiter.tryAcquireAll(keys, answers);
        }
    }
}
