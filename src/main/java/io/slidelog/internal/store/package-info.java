/** What every design shares, however it stores its keys: plans, the bound on keys, holds and waiting. */
@NullMarked
package io.slidelog.internal.store;

import org.jspecify.annotations.NullMarked;
