package io.slidelog.bench;

import picocli.CommandLine.Command;

@Command(name = "replay")
final class ReplayCommand {}
