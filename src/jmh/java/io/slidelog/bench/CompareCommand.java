package io.slidelog.bench;

import picocli.CommandLine.Command;

@Command(name = "compare")
final class CompareCommand {}
