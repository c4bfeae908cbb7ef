package io.slidelog.redis;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an empty server, and closes what it opened. */
abstract class OnOneServer {
    RedisServer server;
    private final List<AutoCloseable> opened = new ArrayList<>();

    @BeforeEach
    void startServer() throws Exception {
        server = closing(RedisServer.start());
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.add(0, resource);
        return resource;
    }

    /** Limiters made here share a prefix, as the instances of one service do. */
    RedisLimiter.Builder builder(String... limits) {
        return Fixtures.shared(server.uri(), "app", limits);
    }

    RedisLimiter open(RedisLimiter.Builder builder) {
        return closing(builder.build());
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }
}
