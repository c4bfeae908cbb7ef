package io.slidelog.upstream;

import java.util.List;
import java.util.stream.Stream;

/** {@code X-RateLimit-Limit}, {@code -Remaining} and {@code -Reset}, in the spellings that servers use. */
final class CommonDialect implements BuiltInDialect {
    @Override
    public List<Allowance> read(Reply reply) {
        return Stream.of("X-RateLimit-", "X-Rate-Limit-", "Rate-Limit-", "X-RateLimit-Requests-")
                .flatMap(prefix -> reply.allowance(prefix).stream())
                .limit(1)
                .toList();
    }
}
