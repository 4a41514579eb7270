package dev.millrace.sql.function;

import java.util.List;

/** The functions whose values are times that operators can work by. */
final class TimeAttributes {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.define("PROCTIME", "PROCTIME()", "The processing time, as a column `from: proctime` has it.")
                    .binds(0, 0, Arguments::now));

    private TimeAttributes() {}
}
