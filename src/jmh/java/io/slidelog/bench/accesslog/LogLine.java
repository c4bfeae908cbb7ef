package io.slidelog.bench.accesslog;

/**
 * A line on its way through the layers.
 *
 * @param number its place in the file, from 1
 * @param stamp the time that its innermost envelope gave it, or empty
 */
record LogLine(long number, String text, String stamp) {}
