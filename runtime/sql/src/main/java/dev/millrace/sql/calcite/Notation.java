package dev.millrace.sql.calcite;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlSyntax;

/** Writes a call as SQL, for messages, given its operands as SQL. */
interface Notation {
    Notation CASE = operands -> {
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            text.append(" WHEN ").append(operands.get(i)).append(" THEN ").append(operands.get(i + 1));
        }
        return text + " ELSE " + operands.get(operands.size() - 1) + " END";
    };

    String write(List<String> operands);

    static Notation function(String name) {
        return operands -> name + "(" + String.join(", ", operands) + ")";
    }

    static Notation of(String name, SqlSyntax syntax) {
        return switch (name) {
            case "IN" ->
                operands -> enclose(operands.get(0)) + function(" IN ").write(operands.subList(1, operands.size()));
            case "BETWEEN", "BETWEEN SYMMETRIC" ->
                operands -> enclose(operands.get(0)) + " " + name + " "
                        + infix("AND").write(operands.subList(1, operands.size()));
            case "ARRAY", "MAP" -> operands -> name + "[" + String.join(", ", operands) + "]";
            case "ITEM" -> operands -> enclose(operands.get(0)) + "[" + operands.get(1) + "]";
            case "LIKE" -> operands -> infix(name).write(operands.subList(0, 2));
            default ->
                switch (syntax) {
                    case BINARY -> infix(name);
                    case PREFIX -> operands -> name + (name.length() > 1 ? " " : "") + enclose(operands.get(0));
                    case POSTFIX -> operands -> enclose(operands.get(0)) + " " + name;
                    default -> function(name);
                };
        };
    }

    private static Notation infix(String operator) {
        return operands -> operands.stream().map(Notation::enclose).collect(Collectors.joining(" " + operator + " "));
    }

    /** Puts parentheses around an operand that has a space outside all parentheses and quotes. */
    private static String enclose(String operand) {
        int depth = 0;
        boolean quoted = false;
        for (int i = 0; i < operand.length(); i++) {
            char character = operand.charAt(i);
            quoted ^= character == '\'';
            if (!quoted && character == ' ' && depth == 0) {
                return "(" + operand + ")";
            }
            depth += !quoted && character == '(' ? 1 : 0;
            depth -= !quoted && character == ')' ? 1 : 0;
        }
        return operand;
    }
}
