package io.slidelog.bench;

import io.slidelog.bench.report.Report;
import io.slidelog.bench.results.ResultsFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Renders a stored run again: index.html, summary.md and the flame graphs.")
final class ReportCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The folder that holds results.json.")
    private Path folder;

    @Override
    public Integer call() throws IOException {
        if (Files.isRegularFile(folder)) {
            throw new IllegalArgumentException(folder + " is a file: name the folder that holds " + ResultsFile.NAME);
        }
        OutputFolder.requireOurPages(folder);
        Path page = Report.write(folder);
        PrintWriter out = spec.commandLine().getOut();
        out.println(Report.ranking(ResultsFile.read(folder)));
        out.println("Report: " + page.toAbsolutePath().normalize());
        return ExitCode.OK;
    }
}
