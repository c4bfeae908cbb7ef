package io.slidelog.upstream;

import java.util.List;
import java.util.stream.Stream;

/** Anthropic: a bucket of requests and three of tokens, each with the date at which it is full. */
final class AnthropicDialect implements BuiltInDialect {
    /** What is left of tokens is rounded to the nearest multiple of this, so there may be half of it less. */
    private static final long ROUNDING = 1000;

    @Override
    public List<Allowance> read(Reply reply) {
        return Stream.of("requests", "tokens", "input-tokens", "output-tokens")
                .flatMap(unit -> reply
                        .allowance("anthropic-ratelimit-" + unit + "-")
                        .map(quota -> unit.endsWith("tokens") && quota.left % ROUNDING == 0
                                ? quota.less(ROUNDING / 2)
                                : quota)
                        .map(quota -> quota.in(unit).refilling())
                        .stream())
                .toList();
    }
}
