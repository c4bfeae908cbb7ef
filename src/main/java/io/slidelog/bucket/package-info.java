/** A token bucket of its own per key, for quotas that differ by key. */
@NullMarked
package io.slidelog.bucket;

import org.jspecify.annotations.NullMarked;
