/** Turns stored results into a recommendation, a page and a summary. It reads results and measures nothing. */
@NullMarked
package io.slidelog.bench.report;

import org.jspecify.annotations.NullMarked;
