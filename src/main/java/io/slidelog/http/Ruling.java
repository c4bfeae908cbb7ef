package io.slidelog.http;

import io.slidelog.Decision;
import org.jspecify.annotations.Nullable;

/**
 * One rule's answer to one request. A rule in a dry run may say no without stopping the request.
 *
 * @param rule the rule that was asked
 * @param client who was charged, such as {@code address:203.0.113.7}, {@code address:2001:db8::/56}, {@code user:ada},
 *     {@code global} or {@code header:x-api-key:sha256=} and the first 32 hex digits of the value's SHA-256; null if the
 *     request had none of the rule's keys
 * @param decision the limiter's answer; without a client, one that only says yes or no
 */
public record Ruling(HttpRule rule, @Nullable String client, Decision decision) {}
