package io.slidelog.bench.accesslog;

/**
 * Amazon's Classic Load Balancer: {@code TIME NAME CLIENT:PORT BACKEND}, three durations, two statuses, two sizes, and
 * {@code "REQUEST" "AGENT"}. Its leading time looks like an envelope's, and has come off as one.
 */
final class ClassicElbFormat extends PatternFormat {
    static final String FIELDS = "\\S++ (?<client>" + ADDRESS + ") \\S++(?: -?[\\d.]++){3} (?<status>[\\d-]++) [\\d-]++"
            + " \\d++ \\d++ \"(?<request>" + TEXT + ")\"?(?: \"(?<agent>" + TEXT + ")\"?)?";

    ClassicElbFormat() {
        super("elb", "Classic Load Balancer log", FIELDS);
    }

    @Override
    String time(LogLine line) throws UnreadableLine {
        return stamp(line);
    }

    @Override
    String client() {
        return withoutPort(group("client"));
    }
}
