package dev.millrace.system.rig;

import com.fasterxml.jackson.databind.JsonNode;

/** What tells one life of a pod's only container from another. */
public record Pod(String name, String uid, String node, String address, int restarts, String memoryLimit) {

    static Pod of(JsonNode pod) {
        return new Pod(
                pod.at("/metadata/name").asText(),
                pod.at("/metadata/uid").asText(),
                pod.at("/spec/nodeName").asText(),
                pod.at("/status/podIP").asText(),
                pod.at("/status/containerStatuses/0/restartCount").asInt(),
                pod.at("/spec/containers/0/resources/limits/memory").asText());
    }
}
