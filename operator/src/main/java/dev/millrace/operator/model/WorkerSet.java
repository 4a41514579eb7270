package dev.millrace.operator.model;

import dev.millrace.crd.protocol.Orders;
import dev.millrace.crd.protocol.PodContract;
import dev.millrace.crd.protocol.ProtocolJson;
import dev.millrace.crd.slots.SlotPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The workers that a job should have.
 *
 * @param firstOrders what a new pod starts with, until the operator gives it its own
 */
public record WorkerSet(Revision revision, int replicas, String firstOrders) {
    private static final String ORDERS_VOLUME = PodRules.OWN_VOLUMES + "orders";

    /** On SIGTERM a worker commits its open batches. */
    private static final long GRACE_SECONDS = 30;

    /** Pods start with the slots that every pod has, so one that is replaced while no operator runs is not idle. */
    public static WorkerSet of(Revision revision, SlotPlan plan) {
        Map<String, Integer> shared = new LinkedHashMap<>();
        plan.stages().forEach(stage -> shared.put(stage.name(), stage.slots() / plan.pods()));
        return new WorkerSet(revision, plan.pods(), ProtocolJson.write(new Orders(shared)));
    }

    public WorkerSet withReplicas(int count) {
        return new WorkerSet(revision, count, firstOrders);
    }

    public StatefulSet statefulSet(JobId job) {
        return new StatefulSetBuilder()
                .withMetadata(job.ownedMetadata(job.workerSet())
                        .addToLabels(job.labels(Marks.WORKER))
                        .build())
                .withNewSpec()
                .withServiceName(job.workerSet())
                .withReplicas(replicas)
                .withPodManagementPolicy("Parallel")
                .withRevisionHistoryLimit(2)
                .withNewUpdateStrategy()
                .withType("OnDelete")
                .endUpdateStrategy()
                .withNewSelector()
                .withMatchLabels(job.labels(Marks.WORKER))
                .endSelector()
                // A claim holds only a copy of what the checkpoints have, so none outlives its worker's place.
                .withNewPersistentVolumeClaimRetentionPolicy("Delete", "Delete")
                .withVolumeClaimTemplates(claims(job))
                .withTemplate(template(job))
                .endSpec()
                .build();
    }

    public PodTemplateSpec template(JobId job) {
        String claim = revision.pod().claimName();
        Container worker = PodTemplates.container(revision, Marks.WORKER, PodContract.WORK, claim)
                .addToVolumeMounts(PodTemplates.mount(ORDERS_VOLUME, PodTemplates.folderOf(PodContract.ORDERS_FILE)))
                .addNewPort()
                .withName("status")
                .withContainerPort(PodContract.STATUS_PORT)
                .endPort()
                .withStartupProbe(probe(1, 300))
                .withLivenessProbe(probe(10, 6))
                .build();
        return new PodTemplateSpecBuilder()
                .withMetadata(PodTemplates.mark(new ObjectMetaBuilder(), job, revision, Marks.WORKER)
                        .addToAnnotations(Marks.ORDERS, firstOrders)
                        .build())
                .withSpec(PodTemplates.spec(job, revision, claim)
                        .withContainers(worker)
                        .addToVolumes(ordersVolume())
                        .withAffinity(revision.pod().affinity())
                        .withTopologySpreadConstraints(revision.pod().topologySpreadConstraints())
                        .withTerminationGracePeriodSeconds(GRACE_SECONDS)
                        .build())
                .build();
    }

    private List<PersistentVolumeClaim> claims(JobId job) {
        PodSettings.StateVolume volume = revision.pod().stateVolume();
        if (volume == null) {
            return List.of();
        }
        return List.of(new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withName(revision.pod().claimName())
                .withLabels(job.labels(Marks.WORKER))
                .endMetadata()
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                .withStorageClassName(volume.storageClassName())
                .withNewResources()
                .addToRequests("storage", new Quantity(volume.size()))
                .endResources()
                .endSpec()
                .build());
    }

    private static Volume ordersVolume() {
        return new VolumeBuilder()
                .withName(ORDERS_VOLUME)
                .withNewDownwardAPI()
                .addNewItem()
                .withPath(PodTemplates.nameOf(PodContract.ORDERS_FILE))
                .withNewFieldRef("v1", "metadata.annotations['" + Marks.ORDERS + "']")
                .endItem()
                .endDownwardAPI()
                .build();
    }

    private static Probe probe(int periodSeconds, int failures) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath(PodContract.HEALTH_PATH)
                .withPort(new IntOrString(PodContract.STATUS_PORT))
                .endHttpGet()
                .withPeriodSeconds(periodSeconds)
                .withTimeoutSeconds(5)
                .withFailureThreshold(failures)
                .build();
    }
}
