package dev.millrace.sql.function;

import dev.millrace.sql.function.Functions.Family;
import java.util.List;
import java.util.stream.Stream;

/** The families of functions on numbers, strings and times. */
final class ScalarFamilies {
    static final List<Family> ALL = List.of(
            new Family("Arithmetic", Arithmetic.FUNCTIONS),
            new Family("Rounding", Rounding.FUNCTIONS),
            new Family("Powers, logarithms and angles", Mathematics.FUNCTIONS),
            new Family("Random values", Randoms.FUNCTIONS),
            new Family(
                    "Strings",
                    Stream.concat(Strings.FUNCTIONS.stream(), Templates.FUNCTIONS.stream())
                            .toList()),
            new Family("Patterns", Patterns.FUNCTIONS),
            new Family("Encodings and hashes", Codes.FUNCTIONS),
            new Family("Parts of times", TimeParts.FUNCTIONS),
            new Family("Arithmetic on times", TimeArithmetic.FUNCTIONS),
            new Family("Times as text and numbers", TimeConversions.FUNCTIONS),
            new Family("The clock", Clocks.FUNCTIONS));

    private ScalarFamilies() {}
}
