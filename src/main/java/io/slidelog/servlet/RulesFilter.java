package io.slidelog.servlet;

import io.slidelog.http.Admission;
import io.slidelog.http.Enforcer;
import io.slidelog.http.Refusal;
import io.slidelog.http.RuleRequest;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Applies rules. A request's {@link Admission} travels in an attribute, so that a filter before authentication and one
 * after it can share the work, and so that a second dispatch charges nothing. The filter that begins an admission also
 * completes it.
 */
record RulesFilter(Enforcer enforcer, RefusalWriter writer, boolean userKnown) implements Filter {
    private record Admissions(Map<Enforcer, Admission> byEnforcer) {}

    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
            throws IOException, ServletException {
        var request = (HttpServletRequest) servletRequest;
        var response = (HttpServletResponse) servletResponse;
        RuleRequest view = new ServletRuleRequest(request);
        Admission admission = admissions(request).get(enforcer);
        boolean begins = admission == null;
        if (admission == null) {
            admission = enforcer.admit(view);
            admissions(request).put(enforcer, admission);
        } else if (!userKnown || !admission.awaitsUser()) {
            chain.doFilter(request, response);
            return;
        }
        if (userKnown) {
            admission.authenticated(view);
        }
        admission.fields().forEach(response::setHeader);
        Refusal refusal = admission.refusal().orElse(null);
        if (refusal != null) {
            response.setStatus(refusal.status());
            writer.write(request, response, refusal);
        } else if (begins) {
            serve(request, response, chain, admission);
        } else {
            chain.doFilter(request, response);
        }
    }

    private static void serve(
            HttpServletRequest request, HttpServletResponse response, FilterChain chain, Admission admission)
            throws IOException, ServletException {
        try {
            chain.doFilter(request, response);
        } catch (IOException | ServletException | RuntimeException e) {
            admission.complete(
                    response.isCommitted() ? response.getStatus() : HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
            throw e;
        }
        if (!request.isAsyncStarted()) {
            admission.complete(response.getStatus());
        } else if (admission.mayRefund()) {
            request.getAsyncContext().addListener(new AsyncRefund(admission, response));
        }
    }

    private static Map<Enforcer, Admission> admissions(ServletRequest request) {
        if (request.getAttribute(Admissions.class.getName()) instanceof Admissions known) {
            return known.byEnforcer;
        }
        Admissions fresh = new Admissions(new IdentityHashMap<>(1));
        request.setAttribute(Admissions.class.getName(), fresh);
        return fresh.byEnforcer;
    }

    /** Completes an admission once the status is final. */
    private record AsyncRefund(Admission admission, HttpServletResponse response) implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {
            admission.complete(response.getStatus());
        }

        /** A broken connection leaves the status at 200, which must not pass for a success. */
        @Override
        public void onError(AsyncEvent event) {
            admission.complete(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {
            event.getAsyncContext().addListener(this);
        }
    }
}
