/**
 * The model behind {@code results.json}: raw samples and where they came from. It knows no limiter. Contenders and
 * workloads are referred to by id, and times are nanoseconds unless a name says otherwise.
 */
@NullMarked
package io.slidelog.bench.results;

import org.jspecify.annotations.NullMarked;
