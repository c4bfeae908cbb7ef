package io.slidelog.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;

/**
 * A run's scratch folder and child processes, which go when the run does: at its end, on a signal, or when the Maven
 * that started it dies. If this JVM is killed outright, the measuring JVM notices by itself.
 */
final class Workspace implements AutoCloseable {
    private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Path folder;
    private final Thread hook = new Thread(this::abandon, "abandon-run");
    private volatile boolean over;
    private volatile boolean abandoned;

    /** Work that a signal must not cut in two. */
    interface Whole {
        void run() throws IOException;
    }

    Workspace() throws IOException {
        folder = Files.createTempDirectory("slidelog-run-");
        Runtime.getRuntime().addShutdownHook(hook);
        // Only a JVM is watched: a shell may well exit and leave the run going, as with nohup.
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        if (parent.flatMap(handle -> handle.info().command()).orElse("").matches(".*[/\\\\]java(\\.exe)?")) {
            Thread watch = new Thread(() -> endWith(parent), "parent-watch");
            watch.setDaemon(true);
            watch.start();
        }
    }

    Path folder() {
        return folder;
    }

    /** Whether the JVM is shutting down, in which case a failure is only its echo. */
    boolean abandoned() {
        return abandoned;
    }

    /** Does all of the work, or none if the JVM is shutting down. */
    synchronized void uninterrupted(Whole work) throws IOException {
        if (abandoned) {
            throw new IOException("interrupted");
        }
        work.run();
        over = true;
    }

    private void endWith(Optional<ProcessHandle> parent) {
        while (!over) {
            if (!ProcessHandle.current().parent().equals(parent)) {
                System.exit(1);
            }
            LockSupport.parkNanos(WATCH_NANOS);
        }
    }

    private synchronized void abandon() {
        abandoned = true;
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        ProcessHandle.current().children().forEach(child -> child.onExit().join());
        FileUtils.deleteQuietly(folder.toFile());
        if (!over) {
            System.err.println("run: interrupted; any previous results are untouched");
        }
    }

    @Override
    public void close() {
        over = true;
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            FileUtils.deleteQuietly(folder.toFile());
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and cleans up.
        }
    }
}
