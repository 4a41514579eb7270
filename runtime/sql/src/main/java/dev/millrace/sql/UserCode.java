package dev.millrace.sql;

import dev.millrace.crd.job.Fetcher;
import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Step;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.function.ScalarFunction;
import dev.millrace.sql.query.Query;
import dev.millrace.sql.query.Statement;
import dev.millrace.sql.user.Jars;
import dev.millrace.sql.user.Processors;
import dev.millrace.sql.user.UserFunctions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job's own functions and processors. */
final class UserCode {
    private final Jars jars;
    private final UserFunctions functions;

    UserCode(JobDefinition job, Fetcher fetcher) {
        jars = new Jars(job.jars(), fetcher);
        functions = new UserFunctions(job.functions(), jars, job.timeZone());
    }

    /** @param name in upper case */
    Optional<ScalarFunction> function(String name) {
        return functions.find(name);
    }

    /** @throws QueryException if the step does not suit its input or its class */
    Query process(Statement statement, Step.Process process, Query input) {
        return Processors.plan(statement, process, input, jars);
    }

    /** What pins the code, under the paths of the spec's fields, which no sink can have for a name. */
    Map<String, String> digests() {
        Map<String, String> digests = new LinkedHashMap<>();
        jars.digests().forEach(digest -> digests.put("jars[" + digests.size() + "]", digest));
        functions.digests().forEach((name, digest) -> digests.put("functions[" + name + "]", digest));
        return digests;
    }

    List<String> warnings() {
        return functions.warnings();
    }
}
