/**
 * Keyed state: flat tables on the heap, as a write-back cache in front of RocksDB. Keys lie in numbered spaces, such as
 * windows, which are dropped whole, lowest first. The only package that touches RocksDB. Knows no operator.
 */
@NullMarked
package dev.millrace.engine.state;

import org.jspecify.annotations.NullMarked;
