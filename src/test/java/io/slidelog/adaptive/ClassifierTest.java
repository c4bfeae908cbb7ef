package io.slidelog.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.net.http.HttpConnectTimeoutException;
import java.nio.channels.InterruptedByTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ClassifierTest {
    private static Outcome classify(Throwable failure) {
        return Classifier.standard().classify(null, failure);
    }

    @Test
    void aTimeOutIsOverloadHoweverItIsWrapped() {
        for (Exception timeOut : List.of(
                new TimeoutException(),
                new SQLTimeoutException(),
                new HttpConnectTimeoutException("a subclass"),
                new InterruptedByTimeoutException(),
                new UncheckedIOException(new SocketTimeoutException()))) {
            assertThat(List.of(
                            timeOut,
                            new RuntimeException(new SQLException(timeOut)),
                            new CancellationException().initCause(timeOut)))
                    .allMatch(failure -> classify(failure) == Outcome.OVERLOAD);
        }
    }

    @Test
    void otherFailuresKeepTheirMeaningWhenWrapped() {
        assertThat(classify(new RuntimeException(new InterruptedException()))).isEqualTo(Outcome.IGNORED);
        assertThat(classify(new RuntimeException(new RejectedException(Rejection.LIMIT))))
                .isEqualTo(Outcome.LOCAL_DROP);
        assertThat(classify(new RuntimeException(new SQLException("timeout")))).isEqualTo(Outcome.DEPENDENCY_FAILURE);
    }

    @Test
    void causesInACircleEnd() {
        var inner = new IOException();
        var outer = new IOException(inner);
        inner.initCause(outer);
        assertThat(classify(outer)).isEqualTo(Outcome.DEPENDENCY_FAILURE);
    }
}
