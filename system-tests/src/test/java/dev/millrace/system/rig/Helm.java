package dev.millrace.system.rig;

import java.nio.file.Path;
import java.util.stream.Stream;

/** The real helm, with the chart of this checkout and one release name. */
public record Helm(String namespace) {
    public static final String RELEASE = "millrace";
    public static final Path CHART = Path.of(System.getProperty("millrace.root"), "helm", "millrace");

    /** Runs a verb that takes the chart, such as install or template, with values as YAML. */
    public Command withChart(String verb, String values, String... options) {
        return withChart(CHART, verb, values, options);
    }

    public Command withChart(Path chart, String verb, String values, String... options) {
        return run(
                values, Stream.concat(Stream.of(verb, RELEASE, chart.toString(), "--values", "-"), Stream.of(options)));
    }

    public String manifest() {
        return run("", Stream.of("get", "manifest", RELEASE)).output();
    }

    public void uninstall() {
        run("", Stream.of("uninstall", RELEASE, "--ignore-not-found", "--wait")).output();
    }

    private Command run(String input, Stream<String> arguments) {
        return Command.run(
                input,
                Stream.concat(Stream.of("helm", "--namespace", namespace), arguments)
                        .toList());
    }
}
