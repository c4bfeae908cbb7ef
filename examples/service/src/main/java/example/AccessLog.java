package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.json.JsonWriter;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** With {@code --access-log=FILE}, writes a line of JSON for each request, which {@code replay --rules} can read. */
@Component
@ConditionalOnProperty("access-log")
@Order(Ordered.HIGHEST_PRECEDENCE)
class AccessLog extends HttpFilter {
    private final PrintStream log;

    AccessLog(@Value("${access-log}") String file) throws IOException {
        log = new PrintStream(new FileOutputStream(file, true), true, UTF_8);
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String key = request.getHeader("X-Api-Key");
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("time", Instant.now().toString());
        line.put("remote_addr", request.getRemoteAddr());
        line.put("x_forwarded_for", request.getHeader("X-Forwarded-For"));
        // A digest tells clients apart as well as the key does, and is no secret.
        line.put("x_api_key", key == null || key.isBlank() ? null : UUID.nameUUIDFromBytes(key.getBytes(UTF_8)) + "");
        line.put("method", request.getMethod());
        line.put("path", request.getRequestURI());
        line.put("status", HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        try {
            chain.doFilter(request, response);
            line.put("status", response.getStatus());
        } finally {
            line.values().removeIf(Objects::isNull);
            log.println(JsonWriter.standard().writeToString(line));
        }
    }

    @Override
    public void destroy() {
        log.close();
    }
}
