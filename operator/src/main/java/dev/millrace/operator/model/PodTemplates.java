package dev.millrace.operator.model;

import dev.millrace.crd.protocol.PodContract;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What worker and errand pods have in common. They meet the {@code restricted} Pod Security level. */
final class PodTemplates {
    static final String TEMP_DIR = "/tmp";

    private static final String JOB_VOLUME = PodRules.OWN_VOLUMES + "job";
    private static final String TEMP_VOLUME = PodRules.OWN_VOLUMES + "tmp";
    private static final String STATE_VOLUME = PodRules.OWN_VOLUMES + "state";

    private static final long USER = 65_532;
    private static final Quantity DEFAULT_CPU = new Quantity("500m");
    private static final Quantity DEFAULT_MEMORY = new Quantity("1Gi");

    /** Kubernetes would leave pods on a lost node for five minutes. */
    private static final long LOST_NODE_SECONDS = 20;

    private static final List<String> LOST_NODE_TAINTS =
            List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");

    private PodTemplates() {}

    static ObjectMetaBuilder mark(ObjectMetaBuilder metadata, JobId job, Revision revision, String component) {
        return metadata.addToLabels(revision.pod().labels())
                .addToLabels(job.labels(component))
                .addToLabels(Marks.REVISION, revision.id())
                .addToAnnotations(revision.pod().annotations())
                .addToAnnotations(Marks.JOB_NAME, job.name());
    }

    /** @param claim the name of the state's claim template; empty for an emptyDir */
    static PodSpecBuilder spec(JobId job, Revision revision, String claim) {
        PodSettings pod = revision.pod();
        PodSpecBuilder spec = new PodSpecBuilder()
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withServiceAccountName(pod.serviceAccountName())
                .withPriorityClassName(pod.priorityClassName())
                .withImagePullSecrets(pod.imagePullSecrets())
                .withNodeSelector(pod.nodeSelector())
                .withTolerations(tolerations(pod.tolerations()))
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(USER)
                .withRunAsGroup(USER)
                .withFsGroup(USER)
                .withFsGroupChangePolicy("OnRootMismatch")
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .withVolumes(pod.volumes())
                .addToVolumes(emptyDir(TEMP_VOLUME), jobVolume(job.revisionMap(revision.id())));
        if (claim.isEmpty()) {
            spec.addToVolumes(emptyDir(STATE_VOLUME));
        }
        return spec.addAllToVolumes(NamedVolumes.of(revision.job()).volumes());
    }

    static ContainerBuilder container(Revision revision, String name, String argument, String claim) {
        WorkerImage image = revision.image();
        return new ContainerBuilder()
                .withName(name)
                .withImage(image.name())
                .withImagePullPolicy(image.pullPolicy().isEmpty() ? null : image.pullPolicy())
                .withArgs(argument)
                .withResources(resources(revision.pod().resources()))
                .withTerminationMessagePath(PodContract.TERMINATION_FILE)
                .addNewEnv()
                .withName(PodContract.POD_NAME_VARIABLE)
                .withNewValueFrom()
                .withNewFieldRef("v1", "metadata.name")
                .endValueFrom()
                .endEnv()
                .addAllToEnv(revision.pod().env())
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .withVolumeMounts(revision.pod().volumeMounts())
                .addToVolumeMounts(
                        mount(TEMP_VOLUME, TEMP_DIR),
                        mount(JOB_VOLUME, folderOf(PodContract.JOB_FILE)),
                        mount(claim.isEmpty() ? STATE_VOLUME : claim, PodContract.STATE_DIR))
                .addAllToVolumeMounts(NamedVolumes.of(revision.job()).mounts());
    }

    static VolumeMount mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
    }

    static String folderOf(String file) {
        return file.substring(0, file.lastIndexOf('/'));
    }

    static String nameOf(String file) {
        return file.substring(file.lastIndexOf('/') + 1);
    }

    /** Fills in the defaults where they cannot contradict what is given. The worker sizes itself by its memory limit. */
    private static ResourceRequirements resources(@Nullable ResourceRequirements given) {
        Map<String, Quantity> requests = new TreeMap<>(given == null ? Map.of() : given.getRequests());
        Map<String, Quantity> limits = new TreeMap<>(given == null ? Map.of() : given.getLimits());
        if (!limits.containsKey("cpu")) {
            requests.putIfAbsent("cpu", DEFAULT_CPU);
        }
        Quantity requested = requests.getOrDefault("memory", DEFAULT_MEMORY);
        limits.putIfAbsent("memory", requested.compareTo(DEFAULT_MEMORY) > 0 ? requested : DEFAULT_MEMORY);
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }

    private static List<Toleration> tolerations(List<Toleration> given) {
        List<Toleration> all = new ArrayList<>(given);
        for (String taint : LOST_NODE_TAINTS) {
            if (given.stream().noneMatch(own -> taint.equals(own.getKey()))) {
                all.add(new TolerationBuilder()
                        .withKey(taint)
                        .withOperator("Exists")
                        .withEffect("NoExecute")
                        .withTolerationSeconds(LOST_NODE_SECONDS)
                        .build());
            }
        }
        return all;
    }

    private static Volume emptyDir(String name) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .endEmptyDir()
                .build();
    }

    private static Volume jobVolume(String configMap) {
        return new VolumeBuilder()
                .withName(JOB_VOLUME)
                .withNewConfigMap()
                .withName(configMap)
                .addNewItem()
                .withKey(RevisionMaps.JOB_KEY)
                .withPath(nameOf(PodContract.JOB_FILE))
                .endItem()
                .endConfigMap()
                .build();
    }
}
