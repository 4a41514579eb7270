/** The StreamingJob as a Kubernetes client reads it. The only package here that needs fabric8, which workers lack. */
@NullMarked
package dev.millrace.crd.resource;

import org.jspecify.annotations.NullMarked;
