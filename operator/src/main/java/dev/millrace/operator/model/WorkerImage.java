package dev.millrace.operator.model;

/** @param pullPolicy empty for Kubernetes' default */
public record WorkerImage(String name, String pullPolicy) {}
