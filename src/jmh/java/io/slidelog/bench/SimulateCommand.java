package io.slidelog.bench;

import picocli.CommandLine.Command;

@Command(name = "simulate")
final class SimulateCommand {}
