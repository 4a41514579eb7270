package dev.millrace.sql.expr;

/** A fault in a query, worded for its author. Whoever knows where in the text it lies adds that on the way up. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String fault;
    private final int line;
    private final int column;

    public QueryException(String fault) {
        this(fault, 0, 0);
    }

    public QueryException(String fault, int line, int column) {
        super(fault);
        this.fault = fault;
        this.line = line;
        this.column = column;
    }

    /** The same fault, at the given place unless it already has one. */
    public QueryException at(int otherLine, int otherColumn) {
        return line > 0 ? this : new QueryException(fault, otherLine, otherColumn);
    }

    /** Such as {@code sink totals, line 2, column 8: ...}. */
    public String describe(String owner) {
        return owner + (line > 0 ? ", line " + line + ", column " + column : "") + ": " + fault;
    }
}
