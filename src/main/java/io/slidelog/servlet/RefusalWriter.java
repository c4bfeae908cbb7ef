package io.slidelog.servlet;

import io.slidelog.http.Refusal;
import io.slidelog.http.RefusalBody;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Writes the response to a refused request. Under Spring MVC, a bean of this type is used. */
@FunctionalInterface
public interface RefusalWriter {
    /** Writes the body. The status and the rate-limit fields are set already, and may be changed. */
    void write(HttpServletRequest request, HttpServletResponse response, Refusal refusal)
            throws IOException, ServletException;

    /**
     * Writes a ready-made body. It does not go through the container's error pages, which would make a refusal cost more
     * than many a request that it stops.
     */
    static RefusalWriter of(RefusalBody body) {
        return (request, response, refusal) -> {
            response.setContentType(body.contentType());
            response.getOutputStream().write(body.of(refusal).getBytes(StandardCharsets.UTF_8));
        };
    }
}
