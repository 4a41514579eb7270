package dev.millrace.crd.job;

import java.util.List;

/** A scalar function that the job brings along. */
public sealed interface UserFunction {
    /** Its name in SQL. */
    String name();

    /** A class in one of the job's jars. */
    record Jvm(String name, String className) implements UserFunction {}

    /**
     * A function in Python. The types are as the user wrote them; the planner parses them.
     *
     * @param batchSize the most rows in one exchange with the interpreter
     */
    record Python(String name, String source, List<String> arguments, String returns, int batchSize)
            implements UserFunction {}
}
