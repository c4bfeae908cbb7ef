/** Lock-free storage: slots, segments, the journal, rings, growth and eviction. Start at {@link io.slidelog.internal.table.LockFreeStore}. */
@NullMarked
package io.slidelog.internal.table;

import org.jspecify.annotations.NullMarked;
