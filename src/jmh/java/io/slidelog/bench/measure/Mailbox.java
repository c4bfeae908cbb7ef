package io.slidelog.bench.measure;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Passes objects between a run and its JVMs, through files in the run's private folder. It uses Java serialization since
 * loading a JSON library in each of hundreds of JVMs would cost minutes.
 */
record Mailbox(Path folder) {
    /** The file appears whole or not at all. */
    void put(String name, Object value) throws IOException {
        Path part = folder.resolve(name + ".part");
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(part)))) {
            out.writeObject(value);
        }
        Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    boolean has(String name) {
        return Files.exists(folder.resolve(name));
    }

    <T> T get(String name, Class<T> type) throws IOException {
        try (ObjectInputStream in =
                new ObjectInputStream(new BufferedInputStream(Files.newInputStream(folder.resolve(name))))) {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("the benchmark's classes changed during the run", e);
        }
    }

    <T> T take(String name, Class<T> type) throws IOException {
        T value = get(name, type);
        Files.delete(folder.resolve(name));
        return value;
    }
}
