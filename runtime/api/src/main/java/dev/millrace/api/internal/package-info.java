/**
 * The one implementation of state and timers, which the engine and the test driver share, so that a processor behaves alike
 * in both. It is not for users, and may change in any release.
 */
@NullMarked
package dev.millrace.api.internal;

import org.jspecify.annotations.NullMarked;
