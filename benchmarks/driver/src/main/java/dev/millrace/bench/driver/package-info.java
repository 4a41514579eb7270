/** What every measurement needs: its settings, its topics, the engine's process and what that uses. It knows no workload. */
@NullMarked
package dev.millrace.bench.driver;

import org.jspecify.annotations.NullMarked;
