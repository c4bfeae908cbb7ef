/** Micrometer binders. They need {@code io.micrometer:micrometer-core}; nothing else in the library knows of them. */
@NullMarked
package io.slidelog.metrics;

import org.jspecify.annotations.NullMarked;
