package io.slidelog.bench.results;

import java.io.Serializable;

/**
 * A contender's answers to bursts on the real clock, judged by the exact rule. Each call is known only to lie between
 * two clock readings, so the counts are of proven faults, and an exact limiter always scores zero.
 *
 * @param threads 1 for the audit alone
 * @param permits the audit's limit
 * @param windowNanos its window, which is short so that the audit crosses several
 * @param overAdmissions requests allowed although the window was full
 * @param earlyRefusals requests refused although the window had room
 * @param mostInWindow the most allowed for one key within any one window
 */
public record Audit(
        String contender,
        int threads,
        long permits,
        long windowNanos,
        long requests,
        long admitted,
        long overAdmissions,
        long earlyRefusals,
        long mostInWindow)
        implements Serializable {}
