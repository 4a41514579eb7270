package dev.millrace.sql;

import dev.millrace.crd.job.Fetcher;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Step;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.function.ScalarFunction;
import dev.millrace.sql.query.Query;
import dev.millrace.sql.query.Statement;
import java.util.Optional;

/** A job's own functions and processors. */
final class UserCode {

    UserCode(JobDefinition job, Fetcher fetcher) {
        if (!job.functions().isEmpty() || !job.jars().isEmpty()) {
            throw new JobException(
                    Reason.InvalidSpec, "spec.functions and spec.jars are not supported in this release; remove them");
        }
    }

    /** @param name in upper case */
    Optional<ScalarFunction> function(String name) {
        return Optional.empty();
    }

    /** @throws QueryException if the step does not suit its input or its class */
    Query process(Statement statement, Step.Process process, Query input) {
        throw new QueryException("process is not supported in this release");
    }
}
