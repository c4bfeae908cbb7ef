/** The command line. */
@NullMarked
package io.slidelog.bench;

import org.jspecify.annotations.NullMarked;
