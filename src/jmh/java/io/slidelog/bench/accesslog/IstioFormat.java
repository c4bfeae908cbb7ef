package io.slidelog.bench.accesslog;

/**
 * Istio's default: Envoy's line, and then {@code CLUSTER UPSTREAM-LOCAL DOWNSTREAM-LOCAL DOWNSTREAM-REMOTE ...}. The last
 * of those is the peer.
 */
final class IstioFormat extends PatternFormat {
    IstioFormat() {
        super(
                "istio",
                "Istio log",
                "(?>" + EnvoyFormat.START + ")\"(?<forwarded>[^\"]*+)\" \"(?<agent>.*?)\"(?: \"[^\"]*+\"){3}"
                        + " [^\\s\"]++ \\S++ ++\\S++ (?<client>" + ADDRESS + ")(?: |$)");
    }
}
