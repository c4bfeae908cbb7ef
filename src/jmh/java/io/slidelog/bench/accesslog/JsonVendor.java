package io.slidelog.bench.accesslog;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Where one product's JSON keeps a request, beyond the usual names in {@link LogField}. Spaces separate several paths. */
record JsonVendor(String time, String client, String method, String path, String status, String agent) {
    private static final List<JsonVendor> ALL = List.of(
            // Caddy; Kong's logging plugins
            new JsonVendor("started_at", "", "request.method", "request.uri", "response.status", ""),
            // Traefik
            new JsonVendor("", "", "", "RequestPath", "DownstreamStatus", ""),
            // Envoy and Istio
            new JsonVendor("", "downstream_remote_address", "", "x-envoy-origin-path", "response_code", ""),
            // Cloudflare's Logpush
            new JsonVendor(
                    "EdgeStartTimestamp EdgeEndTimestamp",
                    "",
                    "ClientRequestMethod",
                    "ClientRequestURI ClientRequestPath",
                    "EdgeResponseStatus",
                    "ClientRequestUserAgent"),
            // Google Cloud's LogEntry
            new JsonVendor(
                    "",
                    "httpRequest.remoteIp",
                    "httpRequest.requestMethod",
                    "httpRequest.requestUrl",
                    "httpRequest.status",
                    "httpRequest.userAgent"),
            // Azure's Application Gateway and Front Door, whose fields are inside "properties"
            new JsonVendor("TimeGenerated", "clientIP_s", "", "originalRequestUriWithArgs", "httpStatusCode", ""),
            // Amazon API Gateway
            new JsonVendor("requestTimeEpoch requestTime", "identity.sourceIp", "", "", "", ""));

    /** The paths that all vendors give one field. */
    static String all(Function<JsonVendor, String> field) {
        return ALL.stream().map(field).collect(Collectors.joining(" ")).strip();
    }
}
