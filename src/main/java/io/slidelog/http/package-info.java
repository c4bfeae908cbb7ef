/**
 * A service's rate limits as {@link io.slidelog.http.Rules}, and the {@link io.slidelog.http.Enforcer} that applies them
 * to requests. This package knows no web framework, and needs no optional dependency.
 */
@NullMarked
package io.slidelog.http;

import org.jspecify.annotations.NullMarked;
