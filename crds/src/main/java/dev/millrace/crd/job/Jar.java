package dev.millrace.crd.job;

import org.jspecify.annotations.Nullable;

/**
 * A jar of the user's code.
 *
 * @param sha256 its digest in lower-case hexadecimal, if the spec gives one
 */
public record Jar(Location location, @Nullable String sha256) {}
