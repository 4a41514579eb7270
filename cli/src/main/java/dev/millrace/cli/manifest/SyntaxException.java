package dev.millrace.cli.manifest;

import dev.millrace.crd.spec.Faults;

/** A file that cannot be read as documents. The message quotes no line, since a Secret may share the file. */
final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int line;

    SyntaxException(int line, String message) {
        super(message);
        this.line = line;
    }

    static SyntaxException duplicate(int line, String key, int firstLine) {
        return new SyntaxException(
                line, Faults.quote(key) + " is given twice, first on line " + firstLine + "; keep one");
    }

    static SyntaxException tooDeep(int line) {
        return new SyntaxException(
                line, "is nested more than " + Document.MAX_DEPTH + " levels deep, which is the limit");
    }

    int line() {
        return line;
    }
}
