/** Reads and patches jobs through the Kubernetes API. No other package of the command uses the Kubernetes client. */
@NullMarked
package dev.millrace.cli.cluster;

import org.jspecify.annotations.NullMarked;
