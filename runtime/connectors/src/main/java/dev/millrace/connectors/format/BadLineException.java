package dev.millrace.connectors.format;

import org.jspecify.annotations.Nullable;

/** A fault in a table's file. Its message never quotes the file. */
final class BadLineException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param line from 1 */
    BadLineException(long line, @Nullable String cause) {
        super("line " + line + ": " + cause, null, false, false);
    }
}
