/** Shared between the library's packages. Not API: anything here may change in any release. */
@NullMarked
package io.slidelog.internal;

import org.jspecify.annotations.NullMarked;
