/** Concurrency limiters compared: in virtual time for what they learn, and under JMH for what they cost. */
@NullMarked
package io.slidelog.bench.simulate;

import org.jspecify.annotations.NullMarked;
