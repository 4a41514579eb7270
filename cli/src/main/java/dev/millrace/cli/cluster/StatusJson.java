package dev.millrace.cli.cluster;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Statuses for programs. Only ASCII is written, so that no character in them can act on a terminal. */
public final class StatusJson {
    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private StatusJson() {}

    public static String of(Job job) throws JsonProcessingException {
        return JSON.writeValueAsString(tree(job));
    }

    public static String of(List<Job> jobs) throws JsonProcessingException {
        return JSON.writeValueAsString(jobs.stream().map(StatusJson::tree).toList());
    }

    private static ObjectNode tree(Job job) {
        ObjectNode tree = JSON.createObjectNode()
                .put("namespace", job.namespace())
                .put("name", job.name())
                .put("generation", job.generation());
        if (job.status() != null) {
            ObjectNode status = JSON.valueToTree(job.status());
            status.remove("ledger");
            tree.setAll(status);
        }
        return tree;
    }
}
