/** The contract that every limiter keeps. */
@NullMarked
package io.slidelog;

import org.jspecify.annotations.NullMarked;
