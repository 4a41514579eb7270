package dev.millrace.engine.reject;

/** One partition's use of its error budget. A window opens with a bad record, and closes a number of records later. */
public final class ErrorWindow {
    private final long maxBad;
    private final long length;
    private long records;
    private long bad;

    /**
     * @param records how many the open window has seen
     * @param bad how many of them were bad; 0 if none is open
     */
    public ErrorWindow(long maxBad, long length, long records, long bad) {
        this.maxBad = maxBad;
        this.length = length;
        this.records = records;
        this.bad = bad;
    }

    /** Counts records, good or bad. A bad one is counted here before it is {@linkplain #admit admitted}. */
    public void read(long count) {
        if (bad > 0) {
            records += count;
            if (records > length) {
                records = 0;
                bad = 0;
            }
        }
    }

    /** Charges bad records to the budget, or returns false and charges nothing if they would exceed it. */
    public boolean admit(long count) {
        if (count > maxBad - bad) {
            return false;
        }
        if (bad == 0) {
            records = count;
        }
        bad += count;
        return true;
    }

    public long records() {
        return records;
    }

    public long bad() {
        return bad;
    }
}
