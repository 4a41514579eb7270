package dev.millrace.engine.data;

/**
 * A record that cannot be decoded, or a row on which the query fails. The message goes to the job's status, so it names
 * the column or the operation and never quotes the data.
 */
public final class BadRowException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadRowException(String cause) {
        super(cause, null, false, false);
    }
}
