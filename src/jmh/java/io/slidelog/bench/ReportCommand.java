package io.slidelog.bench;

import picocli.CommandLine.Command;

@Command(name = "report")
final class ReportCommand {}
