/**
 * The resource's {@code spec} as users write it, and the rules that turn it into a job. The CRD's schema is generated
 * from the records here, whose fields are all nullable and loosely typed, since one resource that cannot be parsed
 * stops a whole informer. Pure functions, without Kubernetes' model classes, which would slow a worker's start.
 */
@NullMarked
package dev.millrace.crd.spec;

import org.jspecify.annotations.NullMarked;
