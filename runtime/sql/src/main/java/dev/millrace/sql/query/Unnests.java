package dev.millrace.sql.query;

import dev.millrace.engine.data.Field;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.runtime.Pieces;
import java.util.List;

/** Plans UNNEST. */
public final class Unnests {
    private Unnests() {}

    /**
     * Adds a column for the pieces of a string.
     *
     * @param operands the string and the delimiter
     * @param outer whether a row without pieces is kept, with NULL for its piece
     */
    public static Relation split(Relation rows, List<Term> operands, boolean outer, String name) {
        Flow.Repeater pieces =
                new Flow.Repeater("split", surroundings -> new Pieces(), List.of(new Field(name, Types.STRING)), null);
        return rows.map(arm -> arm.expand(pieces, operands, List.of(), outer));
    }
}
