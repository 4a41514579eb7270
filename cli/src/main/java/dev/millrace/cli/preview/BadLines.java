package dev.millrace.cli.preview;

import dev.millrace.crd.job.ErrorPolicy;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.reject.ErrorWindow;
import dev.millrace.engine.reject.Rejections;
import java.io.PrintWriter;
import java.util.function.Supplier;

/** Applies the job's error budget to a preview, in which each stage has one partition. */
final class BadLines {
    private final ErrorPolicy policy;
    private final PrintWriter err;
    private Supplier<String> place = () -> "";

    BadLines(ErrorPolicy policy, PrintWriter err) {
        this.policy = policy;
        this.err = err;
    }

    /** Says where the rows that follow come from. */
    void readFrom(Supplier<String> newPlace) {
        place = newPlace;
    }

    Rejections ofStage() {
        ErrorWindow window = new ErrorWindow(policy.maxBadRecords(), policy.window(), 0, 0);
        return new Rejections() {
            private boolean passedAny;

            @Override
            public void read(long rows) {
                window.read(rows);
            }

            @Override
            public void bad(BadRowException cause, long rows, Supplier<byte[]> json) {
                String fault = place.get() + ": " + cause.getMessage();
                if (!window.admit(rows)) {
                    throw new JobException(Reason.TooManyBadRecords, fault + advice(), cause);
                }
                passedAny = true;
                err.println("skipped " + fault);
            }

            @Override
            public boolean hasPassedAny() {
                return passedAny;
            }
        };
    }

    private String advice() {
        return policy.maxBadRecords() == 0
                ? ""
                : ". That is more than the " + policy.maxBadRecords() + " that spec.errors.maxBadRecords allows";
    }
}
