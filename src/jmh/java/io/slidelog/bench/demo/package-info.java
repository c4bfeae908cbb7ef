/** The server behind scripts/demo. */
@NullMarked
package io.slidelog.bench.demo;

import org.jspecify.annotations.NullMarked;
