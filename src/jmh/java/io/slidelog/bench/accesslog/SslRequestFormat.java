package io.slidelog.bench.accesslog;

/** Apache's ssl_request_log: {@code [TIME] CLIENT PROTOCOL CIPHER "REQUEST" BYTES}. It has no status. */
final class SslRequestFormat extends PatternFormat {
    SslRequestFormat() {
        super(
                "ssl-request",
                "Apache SSL request log",
                "\\[(?<time>" + COMMON_TIME + ")] (?<client>\\S++) (?:(?:TLS|SSL)\\S++|-) \\S++ \"(?<request>" + TEXT
                        + ")");
    }
}
