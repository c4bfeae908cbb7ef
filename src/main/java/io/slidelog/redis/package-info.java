/** One quota shared by many processes, kept in Redis. Needs Lettuce on the class path. */
@NullMarked
package io.slidelog.redis;

import org.jspecify.annotations.NullMarked;
