/**
 * A Jakarta Servlet filter for any limiter. It needs the servlet API, and {@code com.github.seancfoley:ipaddress} to
 * key by address.
 */
@NullMarked
package io.slidelog.servlet;

import org.jspecify.annotations.NullMarked;
