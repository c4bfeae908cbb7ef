package io.slidelog.bench;

import picocli.CommandLine.Command;

@Command(name = "run")
final class RunCommand {}
