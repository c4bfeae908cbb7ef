package io.slidelog.bench.accesslog;

/** Squid's own: {@code SECONDS.MILLIS DURATION CLIENT RESULT/STATUS BYTES METHOD URL USER ...}. */
final class SquidFormat extends PatternFormat {
    SquidFormat() {
        super(
                "squid",
                "Squid log",
                "(?<time>\\d{9,10}\\.\\d{3})\\s++-?\\d++ (?<client>\\S++) [A-Z_]++/(?<status>\\d{3}) \\d++"
                        + " (?<method>\\S++) (?<path>\\S++)(?: (?<user>\\S++))?");
    }
}
