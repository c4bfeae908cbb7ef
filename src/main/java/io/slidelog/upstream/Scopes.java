package io.slidelog.upstream;

import io.slidelog.Limit;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The bounded tables of hosts and methods. When full, the least recently used that can go does. Not thread-safe. */
final class Scopes {
    private final Settings settings;
    private final Map<String, Scope> hosts = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Route, Scope> methods = new LinkedHashMap<>(16, 0.75f, true);

    Scopes(Settings settings) {
        this.settings = settings;
    }

    Scope host(Route route, long now) throws UpstreamLimitException {
        Scope host = hosts.get(route.host());
        if (host == null) {
            if (hosts.size() >= settings.maxHosts() && !evict(hosts, scope -> scope.forgettable(now, false))) {
                throw new UpstreamLimitException(
                        "No permit for " + route.host() + ": all " + hosts.size()
                                + " tracked hosts are in use; raise maxHosts",
                        0);
            }
            List<Limit> given = settings.hostLimits();
            host = new Scope(route.host(), given, given.isEmpty(), settings.spread());
            hosts.put(route.host(), host);
        }
        return host;
    }

    Scope method(Route route, Scope host, long now) throws UpstreamLimitException {
        Scope method = methods.get(route);
        if (method == null) {
            if (methods.size() >= settings.maxMethods() && !evict(methods, scope -> scope.forgettable(now, true))) {
                throw new UpstreamLimitException(
                        "No permit for " + route.method() + " on " + route.host() + ": all " + methods.size()
                                + " tracked methods are in use; group paths with methodOf, or raise maxMethods",
                        0);
            }
            List<Limit> given = settings.methodLimits().getOrDefault(route.method(), List.of());
            boolean probing = host.limitsMethods
                    || (given.isEmpty() && settings.hostLimits().isEmpty());
            method = new Scope(route.method(), given, probing, settings.spread());
            methods.put(route, method);
        }
        return method;
    }

    private static boolean evict(Map<?, Scope> table, Predicate<Scope> forgettable) {
        for (Iterator<Scope> scopes = table.values().iterator(); scopes.hasNext(); ) {
            if (forgettable.test(scopes.next())) {
                scopes.remove();
                return true;
            }
        }
        return false;
    }

    Map<Limit, Long> remaining(String host, long now) {
        Scope scope = hosts.get(host);
        return scope == null ? Map.of() : scope.remaining(now);
    }

    Map<Limit, Long> remaining(Route route, long now) {
        Scope scope = methods.get(route);
        return scope == null ? Map.of() : scope.remaining(now);
    }
}
