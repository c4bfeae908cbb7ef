package io.slidelog.upstream;

import java.util.List;

/** X: one quota for each endpoint. Its spelling with a reset in seconds since 1970 tells it from the common dialect. */
final class XDialect implements BuiltInDialect {
    @Override
    public List<Allowance> read(Reply reply) {
        return reply.count("x-rate-limit-reset") < HeaderTimes.FIRST_EPOCH_SECOND
                ? List.of()
                : reply.allowance("x-rate-limit-").map(Allowance::forMethod).stream()
                        .toList();
    }
}
