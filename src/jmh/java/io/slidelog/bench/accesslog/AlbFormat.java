package io.slidelog.bench.accesslog;

/**
 * Amazon's Application Load Balancer: {@code TYPE TIME}, the fields of the classic one, and more. That time is the
 * response's, so the request's own, in field 22, is used where the line has it.
 */
final class AlbFormat extends PatternFormat {
    AlbFormat() {
        super(
                "alb",
                "Application Load Balancer log",
                "(?:https?|h2|grpcs?|wss?) (?<time>" + ISO_TIME + ") " + ClassicElbFormat.FIELDS
                        + "(?:(?: \\S++){7} (?<created>" + ISO_TIME + ") )?");
    }

    @Override
    String time(LogLine line) {
        return group(group("created").isEmpty() ? "time" : "created");
    }

    @Override
    String client() {
        return withoutPort(group("client"));
    }
}
