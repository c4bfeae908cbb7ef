/** A Jakarta Servlet filter for any limiter, or for rules. It needs the servlet API. */
@NullMarked
package io.slidelog.servlet;

import org.jspecify.annotations.NullMarked;
