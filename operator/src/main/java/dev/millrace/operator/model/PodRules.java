package dev.millrace.operator.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.job.Jar;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Location;
import dev.millrace.crd.job.LookupTable;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.PodContract;
import dev.millrace.crd.spec.Faults;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Vets {@code spec.pod}: nothing in it may reach the node or displace what the operator sets. The finer syntax of
 * Kubernetes' structures is left to the API server, whose refusal of the errand's pod goes into the status.
 */
final class PodRules {
    static final String OWN_VOLUMES = "millrace-";

    private static final Set<String> VOLUME_FIELDS = Set.of("name", "persistentVolumeClaim", "configMap", "secret");
    private static final List<String> OWN_KEYS = List.of(
            Marks.PREFIX,
            Marks.MANAGED_BY,
            Marks.COMPONENT,
            "controller-revision-hash",
            "statefulset.kubernetes.io/",
            "apps.kubernetes.io/");
    private static final List<String> SECURITY_KEYS = List.of(
            "container.apparmor.security.beta.kubernetes.io/",
            "seccomp.security.alpha.kubernetes.io/",
            "container.seccomp.security.alpha.kubernetes.io/");

    /** The operator's mounts, and the image's own files. */
    private static final List<String> OWN_PATHS = List.of(
            "/etc/millrace", PodContract.STATE_DIR, PodTemplates.TEMP_DIR, PodContract.TERMINATION_FILE, "/app");

    private final Faults faults = new Faults(path -> "spec." + path);
    private final PodSettings pod;

    private PodRules(PodSettings pod) {
        this.pod = pod;
    }

    /** @throws JobException with {@link Reason#InvalidSpec} */
    static PodSettings read(JsonNode json, JobDefinition job) {
        PodRules rules = new PodRules(PodBinding.bind(json));
        rules.checkKeys("labels", rules.pod.labels());
        rules.checkKeys("annotations", rules.pod.annotations());
        rules.checkResources();
        rules.checkVariables();
        rules.checkVolumes(json.path("volumes"));
        rules.checkMounts();
        rules.checkFolder(job.checkpoint().location());
        rules.checkPaths(
                "tables", job.tables().stream().map(LookupTable::location).toList(), "s3:// or configMap");
        rules.checkPaths("jars", job.jars().stream().map(Jar::location).toList(), "s3://");
        rules.faults.throwIfAny();
        return rules.pod;
    }

    private void checkKeys(String field, Map<String, String> values) {
        for (String key : values.keySet()) {
            String path = "pod." + field + "." + Faults.printable(key);
            if (OWN_KEYS.stream().anyMatch(key::startsWith)) {
                faults.add(path, "is set by the operator or by Kubernetes; remove it");
            } else if (SECURITY_KEYS.stream().anyMatch(key::startsWith)) {
                faults.add(path, "would change the pod's security settings; remove it");
            }
        }
    }

    private void checkResources() {
        ResourceRequirements resources = pod.resources();
        if (resources == null) {
            return;
        }
        if (!resources.getClaims().isEmpty()) {
            faults.add("pod.resources.claims", "is not supported; give only requests and limits");
        }
        resources.getRequests().forEach((name, amount) -> checkQuantity("requests", name, amount));
        resources.getLimits().forEach((name, amount) -> checkQuantity("limits", name, amount));
    }

    private void checkQuantity(String kind, String name, Quantity amount) {
        // The exponent is bounded, since the amount is compared as a BigDecimal.
        if (!amount.toString()
                .matches("([0-9]{1,19}(\\.[0-9]{0,19})?|\\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?")) {
            faults.add(
                    "pod.resources." + kind + "." + Faults.printable(name),
                    "must be a quantity, such as 500m, 2 or 1Gi");
        }
    }

    private void checkVariables() {
        for (int i = 0; i < pod.env().size(); i++) {
            String name = pod.env().get(i).getName();
            if (name == null) {
                faults.add("pod.env[" + i + "].name", "is missing; give the variable's name");
            } else if (name.equals(PodContract.POD_NAME_VARIABLE)) {
                faults.add("pod.env[" + i + "].name", name + " is set by the operator; remove it");
            }
        }
    }

    private void checkVolumes(JsonNode volumes) {
        for (int i = 0; i < volumes.size(); i++) {
            String path = "pod.volumes[" + i + "]";
            JsonNode volume = volumes.get(i);
            String name = volume.path("name").asText("");
            if (name.isEmpty() || name.startsWith(OWN_VOLUMES)) {
                faults.add(path + ".name", "give a name that does not begin with " + OWN_VOLUMES);
            }
            List<String> kinds = volume.properties().stream()
                    .filter(field ->
                            !field.getKey().equals("name") && !field.getValue().isNull())
                    .map(Map.Entry::getKey)
                    .toList();
            if (kinds.size() != 1 || !VOLUME_FIELDS.containsAll(kinds)) {
                faults.add(path, "must be one of persistentVolumeClaim, configMap and secret, but has " + kinds);
            }
        }
    }

    private void checkMounts() {
        for (int i = 0; i < pod.volumeMounts().size(); i++) {
            String path = "pod.volumeMounts[" + i + "]";
            VolumeMount mount = pod.volumeMounts().get(i);
            if (volumeOf(mount).isEmpty()) {
                faults.add(path + ".name", "must name one of spec.pod.volumes");
            }
            String at = folder(mount.getMountPath());
            if (mount.getMountPath() == null || !at.startsWith("/") || at.contains("/../") || at.contains("/./")) {
                faults.add(path + ".mountPath", "must be an absolute path, without . or ..");
            }
            for (String own : OWN_PATHS) {
                if (at.startsWith(folder(own)) || folder(own).startsWith(at)) {
                    faults.add(path + ".mountPath", "overlaps " + own + ", which the worker needs; mount it elsewhere");
                }
            }
        }
    }

    /** Anywhere but on a claim, checkpoints would vanish with the pod that wrote them. */
    private void checkFolder(URI location) {
        if ("file".equals(location.getScheme())
                && pod.volumeMounts().stream()
                        .filter(mount -> folder(location.getPath()).startsWith(folder(mount.getMountPath())))
                        .flatMap(mount -> volumeOf(mount).stream())
                        .noneMatch(volume -> volume.getPersistentVolumeClaim() != null)) {
            faults.add(
                    "checkpoint.location",
                    "is on no mounted claim; add one that all pods can share to spec.pod.volumes and volumeMounts, or use s3://");
        }
    }

    private void checkPaths(String list, List<Location> locations, String others) {
        for (int i = 0; i < locations.size(); i++) {
            if (locations.get(i) instanceof Location.File file && !file.path().startsWith("/")) {
                faults.add(
                        list + "[" + i + "].location",
                        "is relative to the job's file, which a pod does not have; use " + others
                                + ", or an absolute path in the image or on one of spec.pod.volumeMounts");
            }
        }
    }

    private Optional<Volume> volumeOf(VolumeMount mount) {
        return pod.volumes().stream()
                .filter(volume -> volume.getName() != null && volume.getName().equals(mount.getName()))
                .findFirst();
    }

    private static String folder(@Nullable String path) {
        return (Objects.toString(path, "") + "/").replaceAll("/+", "/");
    }
}
