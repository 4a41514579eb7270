/** The narrow interface to durable storage, and its implementation on a folder. */
@NullMarked
package dev.millrace.engine.storage;

import org.jspecify.annotations.NullMarked;
