package dev.millrace.worker.errand;

import dev.millrace.worker.record.JobRecord;

/**
 * A record that is ready for its workers but for its activation.
 *
 * @param note what the user should hear; may be empty
 */
record Revised(JobRecord record, String note) {}
