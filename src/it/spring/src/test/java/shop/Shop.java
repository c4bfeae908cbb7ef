package shop;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A running Boot application on a free port of loopback, on whichever stack the class path holds. */
record Shop(ConfigurableApplicationContext context) implements AutoCloseable {
    static final boolean WEBFLUX = has("org.springframework.web.reactive.DispatcherHandler");

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @EnableAutoConfiguration
    @RestController
    static class Routes {
        @GetMapping({"/", "/api/**", "/account/**"})
        String page() {
            return "served";
        }

        @PostMapping("/login")
        ResponseEntity<String> login(@RequestParam int status) {
            if (status == 500) {
                throw new IllegalStateException("The test asked for a failure");
            }
            return ResponseEntity.status(status).body("answered");
        }
    }

    /** By default all applications in a JVM share Netty's threads, and the first to stop takes them along. */
    static class OwnEventLoops {
        @Bean
        ReactorResourceFactory reactorResourceFactory() {
            var resources = new ReactorResourceFactory();
            resources.setUseGlobalResources(false);
            resources.setShutdownQuietPeriod(Duration.ZERO);
            return resources;
        }
    }

    static Shop start(List<Class<?>> configuration, String... arguments) {
        return new Shop(new SpringApplicationBuilder(Routes.class)
                .sources(configuration.toArray(Class<?>[]::new))
                .sources(WEBFLUX ? OwnEventLoops.class : Routes.class)
                .run(arguments));
    }

    static boolean has(String type) {
        return ClassUtils.isPresent(type, null);
    }

    static String header(HttpResponse<?> response, String name) {
        return String.join(", ", response.headers().allValues(name));
    }

    /** Sends a request, with header lines given as name, value, name, value. */
    HttpResponse<String> send(String method, String path, String json, String... headers) {
        String port = context.getEnvironment().getProperty("local.server.port");
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .header("Content-Type", "application/json");
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    HttpResponse<String> get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    /** The statuses of the same GET, sent several times. */
    List<Integer> statuses(int times, String path, String... headers) {
        List<Integer> statuses = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            statuses.add(get(path, headers).statusCode());
        }
        return statuses;
    }

    @Override
    public void close() {
        context.close();
    }
}
