/**
 * What users' code is written against: {@link dev.millrace.api.KeyedProcessor} for a {@code process} step, and {@link
 * dev.millrace.api.SqlType} for a scalar function, which is any public class with public methods named {@code eval}.
 *
 * <p>Code that compiles against this package and {@code dev.millrace.api.testing} keeps working in later releases. Users
 * implement only {@code KeyedProcessor}; the other interfaces may gain methods.
 */
@NullMarked
package dev.millrace.api;

import org.jspecify.annotations.NullMarked;
