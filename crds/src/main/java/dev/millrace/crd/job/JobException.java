package dev.millrace.crd.job;

import org.jspecify.annotations.Nullable;

/** A fault in the job, its data or its surroundings, worded for the user. */
public final class JobException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Problem problem;

    public JobException(Reason reason, String message) {
        this(reason, message, null);
    }

    public JobException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.problem = new Problem(reason, message);
    }

    public Problem problem() {
        return problem;
    }
}
