/** The streams of keys that contenders are measured on. It knows no limiter. */
@NullMarked
package io.slidelog.bench.workload;

import org.jspecify.annotations.NullMarked;
