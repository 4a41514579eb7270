package dev.millrace.crd.job;

/** A reason, and a message that says what, where and what to do. It never holds a payload or a secret. */
public record Problem(Reason reason, String message) {
    @Override
    public String toString() {
        return reason + ": " + message;
    }
}
