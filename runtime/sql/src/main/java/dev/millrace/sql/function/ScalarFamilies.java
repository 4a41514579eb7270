package dev.millrace.sql.function;

import dev.millrace.sql.function.Functions.Family;
import java.util.List;

/** The families of functions on numbers, strings and times. */
final class ScalarFamilies {
    static final List<Family> ALL = List.of(
            new Family("Arithmetic", Arithmetic.FUNCTIONS),
            new Family("Rounding", Rounding.FUNCTIONS),
            new Family("Powers, logarithms and angles", Mathematics.FUNCTIONS),
new Family("Strings", Strings.FUNCTIONS),
            new Family("Patterns", Patterns.FUNCTIONS),
            new Family("Encodings and hashes", Codes.FUNCTIONS),
new Family("Parts of times", TimeParts.FUNCTIONS),
new Family("Arithmetic on times", TimeArithmetic.FUNCTIONS),
new Family("Times as text and numbers", TimeConversions.FUNCTIONS));

    private ScalarFamilies() {}
}
