/** Arithmetic: given a key's state and a time, is a request allowed, what is left, and how long is the wait? */
@NullMarked
package io.slidelog.internal.rule;

import org.jspecify.annotations.NullMarked;
