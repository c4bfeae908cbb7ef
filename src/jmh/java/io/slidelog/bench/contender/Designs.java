package io.slidelog.bench.contender;

import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Contender.Promise;
import io.slidelog.local.Design;
import io.slidelog.local.LocalLimiter;

/** slidelog's designs, built through the public builder with nothing set but the limit. */
final class Designs {
    private static final String BUILD = """
            LocalLimiter limiter = LocalLimiter.builder()
                    .design(Design.$DESIGN)
                    .limit($PERMITS, $WINDOW)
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
                setup -> new Single(build(design, setup)));
    }

    static Entrant batched(Design design) {
        return new Entrant(
                design.id() + "-batched",
                Kind.BATCHED,
                promise(design.promise()),
                design.id() + " through tryAcquireAll, a chunk of keys at a time",
                difference(design.promise()),
                BUILD.replace("$DESIGN", design.name()) + "int admitted = limiter.tryAcquireAll(keys, allowed);",
                setup -> new Batched(build(design, setup)));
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

    private static LocalLimiter build(Design design, Setup setup) {
        return LocalLimiter.builder().design(design).limit(setup.limit()).build();
    }

    private static class Single implements Subject {
        final LocalLimiter limiter;

        Single(LocalLimiter limiter) {
            this.limiter = limiter;
        }

        @Override
        public boolean tryAcquire(long key) {
            return limiter.tryAcquire(key);
        }

        @Override
        public void evictExpired() {
            limiter.evictExpired();
        }

        @Override
        public void close() {
            limiter.close();
        }
    }

    private static final class Batched extends Single {
        Batched(LocalLimiter limiter) {
            super(limiter);
        }

        @Override
        public int admit(long[] keys, boolean[] answers) {
            return limiter.tryAcquireAll(keys, answers);
        }
    }
}
