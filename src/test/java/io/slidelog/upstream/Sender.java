package io.slidelog.upstream;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.util.concurrent.ExecutionException;

/** The two ways to send, made alike. */
enum Sender {
    SEND,
    SEND_ASYNC;

    <T> HttpResponse<T> send(UpstreamLimiter limiter, HttpRequest request, BodyHandler<T> handler) throws Exception {
        if (this == SEND) {
            return limiter.send(Loopback.CLIENT, request, handler);
        }
        try {
            return limiter.sendAsync(Loopback.CLIENT, request, handler).get();
        } catch (ExecutionException e) {
            throw (Exception) e.getCause();
        }
    }
}
