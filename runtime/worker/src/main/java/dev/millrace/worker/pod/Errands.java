package dev.millrace.worker.pod;

import dev.millrace.connectors.FileAccess;
import dev.millrace.connectors.Stores;
import dev.millrace.connectors.kafka.KafkaCluster;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.Errand;
import dev.millrace.crd.protocol.ErrandResult;
import dev.millrace.crd.protocol.JobDocument;
import dev.millrace.crd.spec.SpecValidator;
import dev.millrace.engine.storage.ObjectStore;
import dev.millrace.worker.OpenJob;
import dev.millrace.worker.errand.Cleanup;
import dev.millrace.worker.errand.Prepare;
import dev.millrace.worker.errand.Seal;
import dev.millrace.worker.record.JobFolder;
import dev.millrace.worker.slot.Problems;
import java.time.Duration;
import java.time.InstantSource;

/** Does one errand, once. The operator decides whether to send it again. */
final class Errands {
    private static final Duration SEAL_PATIENCE = Duration.ofSeconds(30);
    private static final ErrandResult DONE = ErrandResult.done(null, null);

    private final JobDocument document;
    private final JobDefinition job;
    private final FileAccess files;
    private boolean footprint;

    private Errands(JobDocument document, JobDefinition job, FileAccess files) {
        this.document = document;
        this.job = job;
        this.files = files;
    }

    static ErrandResult run(Errand errand, JobDocument document, FileAccess files) {
        JobDefinition job;
        try {
            job = SpecValidator.validate(document.spec());
        } catch (JobException e) {
            return ErrandResult.failure(e.problem(), false);
        }
        var errands = new Errands(document, job, files);
        try {
            return switch (errand) {
                case PREPARE, ROLLBACK, SAVEPOINT -> errands.prepare();
                case SEAL -> errands.seal();
                case CLEANUP -> errands.cleanUp();
            };
        } catch (RuntimeException e) {
            return errands.failure(Problems.of(e, job));
        }
    }

    private ErrandResult prepare() {
        try (OpenJob open = OpenJob.open(PodFiles.id(document), job, files)) {
            if (document.started() && open.folder().read().isEmpty()) {
                throw new JobException(
                        Reason.PlanChanged,
                        "the job has started, but its record is not under "
                                + job.checkpoint().location()
                                + ", and a fresh start would repeat its output. Point spec.checkpoint back at the store that has it, put the record back, or "
                                + JobFolder.APPLY_AGAIN);
            }
            Prepare.Prepared prepared = open.prepare(false, () -> footprint = true);
            return new ErrandResult(null, prepared.stages(), open.plan().warnings(), footprint, null, null);
        }
    }

    private ErrandResult seal() {
        try (var cluster = new KafkaCluster(job.kafka());
                ObjectStore store = openStore()) {
            return Seal.run(new JobFolder(store, PodFiles.id(document)), cluster, InstantSource.system(), SEAL_PATIENCE)
                    ? DONE
                    : failure(new Problem(
                            Reason.KafkaUnavailable,
                            "a worker is still a member of the job's groups, so its positions cannot be saved yet"));
        }
    }

    private ErrandResult cleanUp() {
        try (var cluster = new KafkaCluster(job.kafka())) {
            Cleanup.run(document.uid(), cluster, this::openStore, PodFiles.id(document));
            return DONE;
        }
    }

    private ObjectStore openStore() {
        return Stores.open(job.checkpoint(), files.secretDir(job.checkpoint().s3()));
    }

    private ErrandResult failure(Problem problem) {
        return ErrandResult.failure(problem, footprint);
    }
}
