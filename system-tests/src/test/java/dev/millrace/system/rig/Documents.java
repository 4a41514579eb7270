package dev.millrace.system.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the YAML and JSON that the tests, helm and kubectl write. */
public final class Documents {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectMapper YAML = new YAMLMapper();

    private Documents() {}

    public static JsonNode json(String text) {
        return all(JSON, text).get(0);
    }

    public static JsonNode yaml(String text) {
        return all(YAML, text).get(0);
    }

    public static List<JsonNode> yamlStream(String text) {
        return all(YAML, text).stream().filter(JsonNode::isObject).toList();
    }

    /** The paths at which {@code live} lacks or has changed a field of {@code applied}: what a GitOps tool calls drift. */
    public static List<String> drift(JsonNode applied, JsonNode live) {
        List<String> paths = new ArrayList<>();
        collectDrift("", applied, live, paths);
        return paths;
    }

    private static void collectDrift(String path, JsonNode applied, JsonNode live, List<String> paths) {
        if (applied.isObject() && live.isObject()) {
            applied.forEachEntry((name, value) -> collectDrift(path + "/" + name, value, live.path(name), paths));
        } else if (applied.isArray() && live.isArray() && applied.size() == live.size()) {
            for (int i = 0; i < applied.size(); i++) {
                collectDrift(path + "/" + i, applied.get(i), live.get(i), paths);
            }
        } else if (!applied.equals(live)) {
            paths.add(path + ": applied " + applied + ", live " + live);
        }
    }

    private static List<JsonNode> all(ObjectMapper mapper, String text) {
        try {
            return mapper.readValues(mapper.createParser(text), JsonNode.class).readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
