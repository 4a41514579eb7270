package dev.millrace.cli.manifest;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.engine.plan.JobPlan;

/** A job that has passed every check that needs no server. */
public record PlannedJob(JobDefinition job, JobPlan plan) {}
