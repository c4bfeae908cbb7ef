package io.slidelog.bench.measure;

/** Ends a step that cannot be measured, without failing the run. Its message is for the report's reader. */
final class NotMeasured extends RuntimeException {
    private static final long serialVersionUID = 1;

    NotMeasured(String reason) {
        super(reason);
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
