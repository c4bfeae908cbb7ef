package io.slidelog.adaptive;

/** An algorithm's arithmetic. {@link Learner} decides when it runs, and clamps what it asks for. */
interface LearningRule {
    /** The limit wanted after a window that was not overloaded. */
    int next(int limit, SampleWindow window);

    /** The limit wanted after an overloaded window: a tenth less, and down to half as more time goes to waste. */
    default int backOff(int limit, SampleWindow window) {
        return (int) (limit * (1 - Math.max(0.1, window.wastedShare() / 2)));
    }

    /** Whether the next window should stay open until its latency is precise. */
    default boolean needsPrecision() {
        return false;
    }

    static LearningRule of(Algorithm algorithm, AdaptiveSettings.Limits limits) {
        return switch (algorithm) {
            case FIXED -> new Fixed();
            case AIMD -> (limit, window) -> window.isBusy(limit) ? limit + 1 : limit;
            case VEGAS -> new Vegas(limits);
            case GRADIENT2 -> new Gradient2();
        };
    }

    /** Never moves. */
    final class Fixed implements LearningRule {
        @Override
        public int next(int limit, SampleWindow window) {
            return limit;
        }

        @Override
        public int backOff(int limit, SampleWindow window) {
            return limit;
        }
    }
}
