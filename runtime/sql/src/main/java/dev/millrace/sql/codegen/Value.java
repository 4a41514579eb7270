package dev.millrace.sql.codegen;

/**
 * Java for one evaluation of an expression.
 *
 * @param code statements to run first
 * @param isNull a condition, which holds good only until the next evaluation's code runs
 * @param value an expression that is cheap to repeat, and binds tighter than any operator
 */
record Value(String code, String isNull, String value) {}
