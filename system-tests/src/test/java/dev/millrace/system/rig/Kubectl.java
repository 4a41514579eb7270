package dev.millrace.system.rig;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** The real kubectl, in one namespace. */
public record Kubectl(String namespace) {

    public Command attempt(String... arguments) {
        return withInput("", arguments);
    }

    public String run(String... arguments) {
        return attempt(arguments).output();
    }

    public Command withInput(String input, String... arguments) {
        return Command.run(
                input,
                Stream.concat(Stream.of("kubectl", "--namespace", namespace), Stream.of(arguments))
                        .toList());
    }

    /** The plugin, which takes no flag before its name. */
    public Command millrace(String... arguments) {
        return Command.run(
                "",
                Stream.of(List.of("kubectl", "millrace"), List.of(arguments), List.of("-n", namespace))
                        .flatMap(List::stream)
                        .toList());
    }

    /** Deletes the pod without waiting for it, and with the least grace that Kubernetes gives. */
    public void kill(Pod pod) {
        run("delete", "pod", pod.name(), "--force", "--grace-period=0", "--ignore-not-found");
    }

    public void apply(String manifest) {
        withInput(manifest, "apply", "-f", "-").output();
    }

    public JsonNode get(String resource) {
        return Documents.json(run("get", resource, "-o", "json"));
    }

    public boolean exists(String resource) {
        return !run("get", resource, "--ignore-not-found", "-o", "name").isBlank();
    }

    public List<Pod> pods(String selector) {
        return Documents.json(run("get", "pods", "--selector", selector, "-o", "json"))
                .path("items")
                .valueStream()
                .map(Pod::of)
                .toList();
    }

    /** The most memory that the pod's container has ever been charged for, page cache included, in MiB. */
    public long peakMemory(Pod pod) {
        String script = "cat /sys/fs/cgroup/memory.peak || cat /sys/fs/cgroup/memory/memory.max_usage_in_bytes";
        return Long.parseLong(run("exec", pod.name(), "--", "sh", "-c", script).strip()) >> 20;
    }
}
