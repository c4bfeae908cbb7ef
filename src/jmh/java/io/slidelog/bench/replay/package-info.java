/** Runs an access log through the library's limiters on the log's own clock, and tells who would have been refused. */
@NullMarked
package io.slidelog.bench.replay;

import org.jspecify.annotations.NullMarked;
