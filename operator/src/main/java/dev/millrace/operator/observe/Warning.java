package dev.millrace.operator.observe;

/** A warning Event of Kubernetes' own, for faults that no object's status shows. */
public record Warning(String reason, String message) {}
