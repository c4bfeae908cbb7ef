/** Carries out a plan in JVMs of its own: timing, audit, latency, memory and profiles. */
@NullMarked
package io.slidelog.bench.measure;

import org.jspecify.annotations.NullMarked;
