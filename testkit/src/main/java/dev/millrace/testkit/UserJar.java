package dev.millrace.testkit;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds a jar as a user would, from sources that are not on the tests' class path. */
public final class UserJar {
    private static final String PRELUDE = """
            package acme;
            import dev.millrace.api.*;
            import dev.millrace.api.Timer;
            import java.math.*;
            import java.time.*;
            import java.util.*;
            """;

    private UserJar() {}

    /** @param classes by simple name, the source of each class of the package {@code acme}, without imports */
    public static Path of(Path jar, Map<String, String> classes) throws IOException {
        Path sources = Files.createTempDirectory(jar.getParent(), "sources");
        for (Map.Entry<String, String> type : classes.entrySet()) {
            Files.writeString(sources.resolve(type.getKey() + ".java"), PRELUDE + type.getValue());
        }
        return build(jar, sources);
    }

    public static Path build(Path jar, Path sources) throws IOException {
        Path classes = Files.createTempDirectory(Files.createDirectories(jar.getParent()), "classes");
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes.toString()));
        try (Stream<Path> files = Files.walk(sources)) {
            files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
        }
        run("javac", arguments);
        run("jar", List.of("--create", "--file", jar.toString(), "-C", classes.toString(), "."));
        return jar;
    }

    private static void run(String tool, List<String> arguments) {
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages, true);
        if (ToolProvider.findFirst(tool).orElseThrow().run(out, out, arguments.toArray(String[]::new)) != 0) {
            throw new IllegalStateException(messages.toString());
        }
    }
}
