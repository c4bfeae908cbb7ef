/**
 * Spring Boot auto-configuration for Spring MVC and WebFlux, which applies the {@link io.slidelog.http.Rules} under
 * {@code slidelog} in an application's configuration. It is off until a rule is set.
 */
@NullMarked
package io.slidelog.spring;

import org.jspecify.annotations.NullMarked;
