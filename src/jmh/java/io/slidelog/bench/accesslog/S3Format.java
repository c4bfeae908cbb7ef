package io.slidelog.bench.accesslog;

/**
 * Amazon S3's server access log: {@code OWNER BUCKET [TIME] CLIENT REQUESTER ID OPERATION KEY "REQUEST" STATUS}, five
 * more fields, and {@code "REFERER" "AGENT"}.
 */
final class S3Format extends PatternFormat {
    S3Format() {
        super(
                "s3",
                "S3 access log",
                "\\S++ \\S++ \\[(?<time>" + COMMON_TIME + ")] (?<client>\\S++) (?<user>\\S++) \\S++"
                        + " [A-Z0-9]++\\.\\S++ \\S++ (?:\"(?<request>.*?)\"|-) (?<status>\\d{3}|-)"
                        + "(?:(?: \\S++){5} (?:\"[^\"]*+\"|-) \"(?<agent>[^\"]*+))?");
    }
}
