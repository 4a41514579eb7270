package dev.millrace.operator.apply;

import dev.millrace.crd.resource.StreamingJob;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.operator.decide.Decision;
import dev.millrace.operator.decide.Notice;
import dev.millrace.operator.model.JobId;
import dev.millrace.operator.observe.JobMemory;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a decision's status, and then takes its actions. */
public final class Applier {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final int EVENT_MESSAGE_LENGTH = 1000;

    private final KubernetesClient client;
    private final InstantSource clock;

    public Applier(KubernetesClient client, InstantSource clock) {
        this.client = client;
        this.clock = clock;
    }

    /** @return false if the job should be looked at again at once: it has changed meanwhile, or a write was refused */
    public boolean apply(StreamingJob resource, Decision decision, JobMemory memory) {
        JobId job = JobId.of(resource);
        if (StatusPace.isDue(resource.getStatus(), decision.status(), memory.statusWrittenAt(), clock.instant())) {
            if (!writeStatus(resource, decision.status(), memory)) {
                return false;
            }
            publish(job, decision.notices());
        }
        Writes writes = new Writes(client, job);
        decision.actions().forEach(writes::perform);
        return !memory.rejected(writes.rejections());
    }

    /** An Event that cannot be stored is no reason to hold the job up, so the log has each too. */
    public void publish(JobId job, List<Notice> notices) {
        for (Notice notice : notices) {
            LOG.info(
                    "{}/{}: {}: {}",
                    job.namespace(),
                    job.name(),
                    notice.reason(),
                    notice.message().replaceAll("\\R", " | "));
            try {
                client.resource(event(job, notice)).create();
            } catch (KubernetesClientException e) {
                LOG.warn("{}/{}: the Event was not stored: {}", job.namespace(), job.name(), e.getMessage());
            }
        }
    }

    /** The write names the version that was observed, so a decision from a stale view is never acted on. */
    private boolean writeStatus(StreamingJob resource, JobStatus status, JobMemory memory) {
        String version = resource.getMetadata().getResourceVersion();
        StreamingJob update = new StreamingJob();
        update.setMetadata(resource.getMetadata());
        update.setSpec(resource.getSpec());
        update.setStatus(status);
        try {
            StreamingJob stored =
                    client.resource(update).lockResourceVersion(version).updateStatus();
            // A write that changes nothing keeps the version, and the cache would never move on from it.
            memory.wroteStatus(
                    stored.getMetadata().getResourceVersion().equals(version) ? "" : version, clock.instant());
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }

    private Event event(JobId job, Notice notice) {
        String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
        String message = notice.message();
        return new EventBuilder()
                .withNewMetadata()
                .withNamespace(job.namespace())
                .withGenerateName(job.workerSet() + "-")
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(HasMetadata.getApiVersion(StreamingJob.class))
                .withKind(HasMetadata.getKind(StreamingJob.class))
                .withNamespace(job.namespace())
                .withName(job.name())
                .withUid(job.uid())
                .endInvolvedObject()
                .withType(notice.warning() ? "Warning" : "Normal")
                .withReason(notice.reason())
                .withMessage(
                        message.length() > EVENT_MESSAGE_LENGTH
                                ? message.substring(0, EVENT_MESSAGE_LENGTH) + "..."
                                : message)
                .withNewSource("millrace-operator", null)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .build();
    }
}
