package dev.millrace.sql.codegen;

import dev.millrace.sql.expr.QueryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields and methods of a generated class. Every method takes the stage's input row, as {@code in}. */
final class ClassText {
    /** A class's constant pool has 65,535 entries, of which a member takes three. */
    static final int MAX_MEMBERS = 15_000;

    /** A statement compiles to well under 100 bytes, and the JIT compiler leaves methods of over 8,000 alone. */
    static final int STATEMENTS_PER_METHOD = 32;

    private final List<String> members = new ArrayList<>();
    private final Map<Integer, String> elementFields = new HashMap<>();
    private int names;

    String newName(String prefix) {
        return prefix + names++;
    }

    String field(String type) {
        String name = newName("f");
        add(type + " " + name + ";");
        return name;
    }

    /** The field that holds the current element of an expansion. */
    String elementField(int expansion) {
        return elementFields.computeIfAbsent(expansion, unused -> field("Row"));
    }

    /**
     * Adds a method, and returns its name. A long one ends by calling another for the rest, so the statements may return
     * but must not share local variables.
     */
    String method(String type, List<String> statements, String last) {
        String tail = last;
        int end = statements.size();
        while (true) {
            int start = Math.max(0, end - STATEMENTS_PER_METHOD);
            String name = newName("m");
            add(type + " " + name + "(Row in) {\n" + String.join("\n", statements.subList(start, end)) + "\n" + tail
                    + "\n}");
            if (start == 0) {
                return name;
            }
            tail = (type.equals("void") ? "" : "return ") + name + "(in);";
            end = start;
        }
    }

    String members() {
        return String.join("\n", members) + "\n";
    }

    private void add(String member) {
        if (members.size() == MAX_MEMBERS) {
            throw new QueryException("the SQL that runs in this stage has more than " + MAX_MEMBERS
                    + " operations; shorten it, or move some sinks to another job");
        }
        members.add(member);
    }
}
