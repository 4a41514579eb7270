package dev.millrace.crd.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * @param nonce a change asks for a savepoint
 * @param every null for none but those asked for
 * @param retain how many are kept
 */
public record SavepointPolicy(long nonce, @Nullable Duration every, int retain) {}
