/** The five designs that keep their logs in maps. They are here to be measured. */
@NullMarked
package io.slidelog.internal.rival;

import org.jspecify.annotations.NullMarked;
