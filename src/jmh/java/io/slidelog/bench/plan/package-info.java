/** Turns a run's flags and preset into what is to be measured: which cells, for whom, and with how much effort. */
@NullMarked
package io.slidelog.bench.plan;

import org.jspecify.annotations.NullMarked;
