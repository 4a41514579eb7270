/** How a task runs users' code: on a thread that can be given up, with its values converted and its failures worded. */
@NullMarked
package dev.millrace.engine.user;

import org.jspecify.annotations.NullMarked;
