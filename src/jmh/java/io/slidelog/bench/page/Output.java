package io.slidelog.bench.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** Writes what a command has made, so that a failed write is noticed and loses nothing. */
public final class Output {
    private Output() {}

    /**
     * Puts {@code text} into {@code file} as UTF-8, and makes its folder if need be. The text goes to a draft that is then
     * renamed, so the file is either as it was or whole, and a link is replaced rather than written through.
     *
     * @throws IOException with one line that names the file and the cause
     */
    public static void write(Path file, String text) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".part");
        try {
            Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.write(draft, text.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            FileUtils.deleteQuietly(draft.toFile());
            throw new IOException("cannot write " + file + " (" + cause(e) + "); any earlier one is untouched", e);
        }
    }

    /** Why a write failed, in words. For the commonest faults, the JDK's own message is a bare path. */
    public static String cause(Exception e) {
        if (e instanceof FileAlreadyExistsException) {
            return e.getMessage() + " is not a folder";
        }
        return e instanceof AccessDeniedException
                ? "permission denied"
                : Objects.requireNonNullElse(e.getMessage(), e.toString());
    }

    /**
     * Flushes a command's standard output, and says whether any of it was lost. Both a {@link PrintWriter} and {@link
     * System#out} beneath it swallow their errors, so each must be asked.
     */
    public static boolean lost(PrintWriter out) {
        return out.checkError() || System.out.checkError();
    }
}
