package io.slidelog.upstream;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.slidelog.upstream.StrictQuota.Answer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** A real HTTP server on a port of its own. */
final class Loopback implements AutoCloseable {
    static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    interface Handler {
        /** Handles the request of that number, counted from 1. */
        void handle(HttpExchange exchange, int number) throws IOException, InterruptedException;
    }

    final AtomicInteger requests = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    Loopback(Handler handler) throws IOException {
        server = HttpServer.create(anyPort(), 128);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                handler.handle(exchange, requests.incrementAndGet());
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    /** Enforces the quota, with up to 20 ms of delay before it counts and as much again after. */
    static Loopback strict(StrictQuota quota) throws IOException {
        return new Loopback((exchange, number) -> {
            Thread.sleep(ThreadLocalRandom.current().nextInt(21));
            Answer answer;
            synchronized (quota) {
                answer = quota.arrive(exchange.getRequestURI().getPath(), System.nanoTime());
            }
            Thread.sleep(ThreadLocalRandom.current().nextInt(21));
            answer.headers().forEach(exchange.getResponseHeaders()::put);
            exchange.sendResponseHeaders(answer.status(), -1);
        });
    }

    static void answer(HttpExchange exchange, int status, String body, String... lines) throws IOException {
        Script.headers(lines).forEach(exchange.getResponseHeaders()::put);
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        exchange.getResponseBody().flush();
    }

    static InetSocketAddress anyPort() throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    }

    String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + host() + path));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
