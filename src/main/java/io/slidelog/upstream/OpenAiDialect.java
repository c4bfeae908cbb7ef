package io.slidelog.upstream;

import java.util.List;
import java.util.stream.Stream;

/** OpenAI: a bucket of requests and one of tokens, each with a duration such as {@code 6m0s} until it is full. */
final class OpenAiDialect implements BuiltInDialect {
    @Override
    public List<Allowance> read(Reply reply) {
        return Stream.of("requests", "tokens")
                .flatMap(unit -> reply
                        .allowance(
                                "x-ratelimit-limit-" + unit,
                                "x-ratelimit-remaining-" + unit,
                                "x-ratelimit-reset-" + unit)
                        .map(quota -> quota.in(unit).refilling())
                        .stream())
                .toList();
    }
}
