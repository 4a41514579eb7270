/** Types, rows and values: the vocabulary that formats, generated code and operators share. Depends on the JDK alone. */
@NullMarked
package dev.millrace.engine.data;

import org.jspecify.annotations.NullMarked;
