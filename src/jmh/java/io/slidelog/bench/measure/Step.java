package io.slidelog.bench.measure;

import io.slidelog.bench.results.Cell;
import java.io.Serializable;

/** One measure of one cell. */
record Step(Measure measure, Cell cell, Effort effort) implements Serializable {}
