package io.slidelog.bench.accesslog;

import java.io.IOException;

/** Why a whole log cannot be read, in words for the user. Any other IOException comes from the bytes underneath. */
final class LogRefused extends IOException {
    private static final long serialVersionUID = 1;

    LogRefused(String message) {
        super(message);
    }
}
