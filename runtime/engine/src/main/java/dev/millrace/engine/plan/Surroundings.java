package dev.millrace.engine.plan;

import java.time.InstantSource;
import java.util.function.Function;

/**
 * What a pipeline reads besides its input.
 *
 * @param tables gives the current rows of the named lookup table, and is quick
 */
public record Surroundings(InstantSource clock, Function<String, TableRows> tables) {

    /** For code that reads no table. */
    public static Surroundings of(InstantSource clock) {
        return new Surroundings(clock, table -> {
            throw new IllegalStateException("the table " + table + " was not loaded");
        });
    }
}
