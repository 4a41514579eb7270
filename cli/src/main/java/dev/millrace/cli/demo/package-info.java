/** The demo, and the launcher's training run. Only this package starts a broker. */
@NullMarked
package dev.millrace.cli.demo;

import org.jspecify.annotations.NullMarked;
