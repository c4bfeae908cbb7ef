/** Reads access logs. It knows no limiter. */
@NullMarked
package io.slidelog.bench.accesslog;

import org.jspecify.annotations.NullMarked;
