/** The one registry of what is measured: designs, peers, baselines and users' own limiters. */
@NullMarked
package io.slidelog.bench.contender;

import org.jspecify.annotations.NullMarked;
