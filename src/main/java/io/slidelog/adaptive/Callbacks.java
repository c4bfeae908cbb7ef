package io.slidelog.adaptive;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the user's observers and classifiers, and contains what they throw. Never call it under a lock. */
final class Callbacks {
    private static final System.Logger LOG = System.getLogger(AdaptiveLimiter.class.getName());

    private final List<Observer> observers;
    private final AtomicLong observerFailures = new AtomicLong();
    private final AtomicLong classifierFailures = new AtomicLong();

    Callbacks(List<Observer> observers) {
        this.observers = observers;
    }

    void limitChanged(int from, int to) {
        if (from != to) {
            tell(observer -> observer.onLimitChanged(from, to));
        }
    }

    void rejected(String partition, Rejection reason) {
        if (!observers.isEmpty()) {
            tell(observer -> observer.onRejected(partition, reason));
        }
    }

    void completed(String partition, Outcome outcome, long latencyNanos) {
        if (!observers.isEmpty()) {
            tell(observer -> observer.onCompleted(partition, outcome, latencyNanos));
        }
    }

    <T extends @Nullable Object> Outcome classify(
            Classifier<? super T> classifier, @Nullable T result, @Nullable Throwable failure) {
        try {
            return Objects.requireNonNull(classifier.classify(result, unwrap(failure)), "the classifier returned null");
        } catch (Throwable e) {
            count(classifierFailures, "A classifier", e);
            return Outcome.IGNORED;
        }
    }

    long observerFailures() {
        return observerFailures.get();
    }

    long classifierFailures() {
        return classifierFailures.get();
    }

    private void tell(Consumer<Observer> event) {
        for (Observer observer : observers) {
            try {
                event.accept(observer);
            } catch (Throwable e) {
                count(observerFailures, "An observer", e);
            }
        }
    }

    private static void count(AtomicLong failures, String who, Throwable e) {
        if (failures.incrementAndGet() == 1) {
            LOG.log(Level.WARNING, who + " failed. Later failures are only counted, in the limiter's snapshot.", e);
        }
    }

    private static @Nullable Throwable unwrap(@Nullable Throwable failure) {
        Throwable cause = failure;
        while ((cause instanceof CompletionException || cause instanceof ExecutionException)
                && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause;
    }
}
