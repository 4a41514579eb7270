package dev.millrace.crd.job;

import java.io.IOException;
import java.io.InputStream;

/** Reads the files that a job names. */
public interface Fetcher {
    /** @throws IOException with a message for the user, which names the location and says what to do */
    InputStream open(Location location) throws IOException;
}
