package io.slidelog.bench.accesslog;

/**
 * Envoy's default: {@code [TIME] "REQUEST" STATUS FLAGS RECEIVED SENT DURATION UPSTREAM-TIME "FORWARDED" "AGENT" ...}.
 * It logs no peer, so the forwarded list is the client.
 */
final class EnvoyFormat extends PatternFormat {
    /** Istio and some gateways put details of the response between the flags and the four numbers. */
    static final String START = "\\[(?<time>" + ISO_TIME + ")] \"(?<request>.*?)\" (?<status>\\d++) \\S++"
            + "(?: (?:\"[^\"]*+\"|\\S++)){0,4}? \\d++ \\d++ [\\d-]++ [\\d-]++ ";

    EnvoyFormat() {
        super("envoy", "Envoy log", START + "\"(?<client>[^\"]*+)\"(?: \"(?<agent>[^\"]*+))?");
    }
}
