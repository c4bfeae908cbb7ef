/** Limiters whose state lives in this process. */
@NullMarked
package io.slidelog.local;

import org.jspecify.annotations.NullMarked;
