package io.slidelog.bench.plan;

import io.slidelog.bench.results.Cell;
import java.io.Serializable;

/** One measure of one cell. */
public record Step(Measure measure, Cell cell, Effort effort) implements Serializable {}
