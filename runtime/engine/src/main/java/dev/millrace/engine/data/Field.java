package dev.millrace.engine.data;

/** A named column of a row. */
public record Field(String name, DataType type) {}
