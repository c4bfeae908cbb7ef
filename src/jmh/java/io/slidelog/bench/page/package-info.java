/** What the report, replay and simulate share: the page shell, tables, charts and numbers in words. */
@NullMarked
package io.slidelog.bench.page;

import org.jspecify.annotations.NullMarked;
