package dev.millrace.testkit;

import java.io.IOException;

/** Lets the tests of Python functions be skipped on a machine that has only a JDK and Maven. CI installs Python. */
public final class Python {
    /** For JUnit's {@code EnabledIf}. */
    public static final String INSTALLED = "dev.millrace.testkit.Python#isInstalled";

    private Python() {}

    public static boolean isInstalled() throws InterruptedException {
        try {
            return new ProcessBuilder("python3", "-c", "").start().waitFor() == 0;
        } catch (IOException absent) {
            return false;
        }
    }
}
