/** Key streams and access-log readers. It knows no limiter. */
@NullMarked
package io.slidelog.bench.workload;

import org.jspecify.annotations.NullMarked;
