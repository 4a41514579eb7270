/** A job's Kubernetes objects, and the vetted settings that they are built from. Pure functions, with no client. */
@NullMarked
package dev.millrace.operator.model;

import org.jspecify.annotations.NullMarked;
