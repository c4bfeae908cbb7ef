package io.slidelog.bench;

import io.slidelog.bench.page.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/**
 * The command line. A bad flag, or a command's {@link IllegalArgumentException} or {@link IOException}, is the user's to
 * mend and gets one line and exit code 2. Anything else keeps its stack trace and exits with 1.
 */
@Command(
        name = "slidelog-bench",
        description = "Measures rate limiters, and helps to choose one.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            RunCommand.class,
            ReplayCommand.class,
            ReportCommand.class,
            CompareCommand.class,
            SimulateCommand.class
        })
public final class Main {
    private Main() {}

    /** Runs one command and exits with its code. */
    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, args) -> complain(e.getCommandLine(), String.valueOf(e.getMessage())))
                .setExecutionStrategy(Main::execute)
                .setExecutionExceptionHandler(Main::explain);
    }

    private static int execute(ParseResult parsed) {
        int code = new CommandLine.RunLast().execute(parsed);
        List<CommandLine> chain = parsed.asCommandLineList();
        CommandLine command = chain.get(chain.size() - 1);
        return Output.lost(command.getOut())
                ? complain(command, "cannot write to standard output: the disk is full, or the pipe is closed")
                : code;
    }

    private static int explain(Exception e, CommandLine command, ParseResult parsed) throws Exception {
        Throwable cause = e instanceof UncheckedIOException ? e.getCause() : e;
        if (cause instanceof NoSuchFileException) {
            return complain(command, "no such file: " + cause.getMessage());
        }
        if (cause instanceof AccessDeniedException) {
            return complain(command, "permission denied: " + cause.getMessage());
        }
        if (cause instanceof IllegalArgumentException || cause instanceof IOException) {
            return complain(command, String.valueOf(cause.getMessage()));
        }
        throw e;
    }

    private static int complain(CommandLine command, String message) {
        command.getErr().println(command.getCommandName() + ": " + message);
        return ExitCode.USAGE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"slidelog " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
