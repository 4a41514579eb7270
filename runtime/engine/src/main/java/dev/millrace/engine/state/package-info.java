/**
 * Keyed state, as a write-back cache in front of RocksDB, in two forms. A {@code GroupCache} has flat tables of a few
 * words for each key, in numbered spaces, such as windows, which are dropped whole. {@code Buckets} has sorted maps for
 * each key. The only package that touches RocksDB. Knows no operator.
 */
@NullMarked
package dev.millrace.engine.state;

import org.jspecify.annotations.NullMarked;
