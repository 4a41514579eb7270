package dev.millrace.crd.protocol;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The job, as its pods receive it.
 *
 * @param spec the resource's spec with the cluster's defaults merged in
 * @param started true once the job has had a record. If {@link Errand#PREPARE} then finds none, the spec leads to another
 *     store, and starting afresh would repeat the job's output
 */
public record JobDocument(String namespace, String name, String uid, JsonNode spec, boolean started) {}
