package io.slidelog.bench;

import io.slidelog.bench.results.Profile;
import io.slidelog.bench.results.ResultsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The folder that a run's files go to. They are written to a staging folder inside it and then renamed into place, all
 * or none. Of what was there, only the files of the previous run are removed.
 */
final class OutputFolder {
    private static final List<String> PAGES = List.of("index.html", "summary.md");

    /** Writes a run's files. */
    interface Contents {
        void writeTo(Path folder) throws IOException;
    }

    private record Move(Path from, Path to) {}

    private final Path folder;

    /** Checks now what would otherwise fail only after the run. */
    OutputFolder(Path folder) throws IOException {
        this.folder = folder.toAbsolutePath().normalize();
        Path existing = this.folder;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = Objects.requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new IOException("--out must be a folder that can be written, but " + existing + " is not");
        }
        for (String page : PAGES) {
            if (Files.exists(folder.resolve(page)) && !Files.exists(folder.resolve(ResultsFile.NAME))) {
                throw new IOException("--out " + folder + " holds a file " + page
                        + " that is not from a run and would be lost: choose another folder");
            }
        }
    }

    Path resolve(String name) {
        return folder.resolve(name);
    }

    /** If this fails, the previous run is as it was, and the new files that were written stay in the staging folder. */
    void replace(Contents contents) throws IOException {
        Files.createDirectories(folder);
        Path staging = Files.createTempDirectory(folder, "unfinished-");
        Path fresh = Files.createDirectory(staging.resolve("new"));
        try {
            contents.writeTo(fresh);
            swap(fresh, staging.resolve("old"));
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "the results could not be put in place (" + e + "); what was written is in " + fresh, e);
        }
        FileUtils.deleteDirectory(staging.toFile());
    }

    private void swap(Path fresh, Path old) throws IOException {
        List<Path> incoming;
        try (Stream<Path> files = Files.walk(fresh)) {
            // results.json comes last, so that whoever sees it finds the files that it names.
            incoming = files.filter(Files::isRegularFile)
                    .map(fresh::relativize)
                    .sorted(Comparator.comparing(file -> file.endsWith(ResultsFile.NAME)))
                    .toList();
        }
        List<Path> stale = previousProfiles();
        Deque<Move> done = new ArrayDeque<>();
        try {
            for (Path file :
                    Stream.concat(stale.stream(), incoming.stream()).distinct().toList()) {
                if (Files.isRegularFile(folder.resolve(file))) {
                    done.push(move(folder.resolve(file), old.resolve(file)));
                }
                if (incoming.contains(file)) {
                    done.push(move(fresh.resolve(file), folder.resolve(file)));
                }
            }
        } catch (IOException e) {
            for (Move move : done) {
                move(move.to(), move.from());
            }
            throw e;
        }
        for (Path file : stale) {
            // This removes a contender's folder only if it is empty.
            folder.resolve(file).toFile().getParentFile().delete();
        }
    }

    private List<Path> previousProfiles() {
        try {
            return ResultsFile.read(folder.resolve(ResultsFile.NAME)).profiles().stream()
                    .map(Profile::path)
                    .filter(Objects::nonNull)
                    .flatMap(path -> Stream.of(path, path.replace(".collapsed", ".html")))
                    .map(Path::of)
                    .toList();
        } catch (IOException noneOrUnreadable) {
            return List.of();
        }
    }

    private static Move move(Path from, Path to) throws IOException {
        Files.createDirectories(Objects.requireNonNull(to.getParent()));
        Files.move(from, to);
        return new Move(from, to);
    }
}
