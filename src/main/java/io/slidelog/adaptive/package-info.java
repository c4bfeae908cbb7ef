/** A limit on calls in flight, learned from how a dependency answers. Start at {@link AdaptiveLimiter}. */
@NullMarked
package io.slidelog.adaptive;

import org.jspecify.annotations.NullMarked;
