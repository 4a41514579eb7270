package dev.millrace.crd.protocol;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The job, as its pods receive it.
 *
 * @param spec the resource's spec with the cluster's defaults merged in
 */
public record JobDocument(String namespace, String name, String uid, JsonNode spec) {}
