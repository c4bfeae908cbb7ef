package io.slidelog.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Lua that replies with a list of integers, and the SHA-1 by which a server caches it. */
record Script(String source, String digest) {
    static final Script DELETE = of("return {redis.call('DEL', unpack(KEYS))}");

    static Script of(String source) {
        return new Script(source, Base16.digest(source.getBytes(UTF_8)));
    }

    /** The decision script in {@code name}.lua. */
    static Script decision(String name) {
        return of(read("prelude") + read(name));
    }

    private static String read(String name) {
        try (InputStream in = Script.class.getResourceAsStream(name + ".lua")) {
            return new String(
                    Objects.requireNonNull(in, name + ".lua is not in the jar").readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
