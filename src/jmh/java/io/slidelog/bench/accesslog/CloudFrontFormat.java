package io.slidelog.bench.accesslog;

/** CloudFront's standard columns, for lines that have lost their header, as grep's do. With it they are a W3C log. */
final class CloudFrontFormat extends PatternFormat {
    CloudFrontFormat() {
        super(
                "cloudfront",
                "CloudFront log",
                "(?<date>\\d{4}-\\d\\d-\\d\\d)\t(?<time>[\\d:]{8})\t[A-Z]{3}\\S*+\t\\d++\t(?<client>" + ADDRESS + ")"
                        + "\t(?<method>[A-Z]++)\t\\S++\t(?<path>\\S++)\t(?<status>\\d++)\t\\S++\t(?<agent>\\S++)"
                        + "(?:(?:\t\\S++){8}\t(?<forwarded>\\S++))?");
    }

    @Override
    String time(LogLine line) {
        return LogTimes.dated(group("date"), group("time"));
    }

    @Override
    String field(LogField field) {
        return W3cFormat.spaced(field, super.field(field));
    }
}
