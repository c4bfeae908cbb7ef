package io.slidelog.spring;

import io.slidelog.http.RuleRequest;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.util.ClassUtils;
import reactor.netty.http.server.HttpServerRequest;

/**
 * A WebFlux request as rules see it.
 *
 * <p>Under {@code server.forward-headers-strategy}, both Spring and Netty believe anybody's forwarding header. So the
 * peer and those headers come from Netty's connection. On another server, the address that Spring takes from a header is
 * unresolved, and counts as no address.
 */
record ExchangeRuleRequest(
        ServerHttpRequest request, @Nullable Principal principal) implements RuleRequest {
    static final String AUTHENTICATION = "org.springframework.security.core.Authentication";

    private static final boolean HAS_SECURITY = isPresent(AUTHENTICATION);
    private static final boolean HAS_NETTY = isPresent("reactor.netty.http.server.HttpServerRequest");

    @Override
    public String method() {
        return request.getMethod().name();
    }

    @Override
    public String path() {
        return request.getPath().value();
    }

    @Override
    public String contextPath() {
        return request.getPath().contextPath().value();
    }

    @Override
    public String peer() {
        SocketAddress peer = HAS_NETTY && nativeRequest() instanceof HttpServerRequest netty
                ? netty.connectionRemoteAddress()
                : request.getRemoteAddress();
        return peer instanceof InetSocketAddress socket && !socket.isUnresolved()
                ? socket.getAddress().getHostAddress()
                : "";
    }

    @Override
    public List<String> headers(String name) {
        boolean forwarding = name.equalsIgnoreCase("X-Forwarded-For") || name.equalsIgnoreCase("Forwarded");
        if (forwarding && HAS_NETTY && nativeRequest() instanceof HttpServerRequest netty) {
            return netty.requestHeaders().getAll(name);
        }
        // HttpHeaders.get has different signatures in Spring 6 and 7.
        List<String> lines = new ArrayList<>();
        request.getHeaders().forEach((each, values) -> {
            if (each.equalsIgnoreCase(name)) {
                lines.addAll(values);
            }
        });
        return lines;
    }

    @Override
    public @Nullable String user() {
        return principal == null || (HAS_SECURITY && principal instanceof AnonymousAuthenticationToken)
                ? null
                : principal.getName();
    }

    @Override
    public boolean hasRole(String role) {
        return HAS_SECURITY && Roles.has(principal, role);
    }

    private @Nullable Object nativeRequest() {
        try {
            return ServerHttpRequestDecorator.getNativeRequest(request);
        } catch (IllegalArgumentException | IllegalStateException mockRequest) {
            return null;
        }
    }

    private static boolean isPresent(String name) {
        return ClassUtils.isPresent(name, ExchangeRuleRequest.class.getClassLoader());
    }

    /** Apart, so that its lambda's signature is loaded only with Spring Security. */
    private static final class Roles {
        static boolean has(@Nullable Principal principal, String role) {
            String authority = role.startsWith("ROLE_") ? role : "ROLE_" + role;
            return principal instanceof Authentication user
                    && user.getAuthorities().stream().anyMatch(granted -> authority.equals(granted.getAuthority()));
        }
    }
}
