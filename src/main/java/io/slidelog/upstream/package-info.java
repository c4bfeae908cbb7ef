/** Keeps outgoing requests within the limits that a server announces. Start at {@link UpstreamLimiter}. */
@NullMarked
package io.slidelog.upstream;

import org.jspecify.annotations.NullMarked;
