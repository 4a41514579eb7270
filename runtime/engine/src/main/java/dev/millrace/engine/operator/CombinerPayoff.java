package dev.millrace.engine.operator;

/**
 * Decides whether to combine. A combined row costs a lookup, and a partial aggregate costs more than a row, so combining
 * pays only where keys repeat. After it has not, it rests for some rows, longer each time, and then tries again.
 */
final class CombinerPayoff {
    /** A long batch is judged after this many rows, and leniently, since its keys may yet repeat. */
    static final int TRIAL_ROWS = 32_768;

    static final int FIRST_REST_ROWS = 4 * TRIAL_ROWS;

    private static final int LONGEST_REST_ROWS = 128 * TRIAL_ROWS;
    private static final int FEWEST_ROWS_TO_JUDGE = 4096;

    private long rows;
    private long groups;
    private int resting;
    private int nextRest = FIRST_REST_ROWS;

    /** Counts a row. */
    boolean shouldCombine() {
        if (resting > 0) {
            resting--;
            return false;
        }
        if (rows == TRIAL_ROWS && groups > rows * 9 / 10) {
            rest();
            return false;
        }
        rows++;
        return true;
    }

    /** The last row began a group. */
    void countGroup() {
        groups++;
    }

    /** Groups were sent, so it is now known how many rows each saved. */
    void drained() {
        if (rows < FEWEST_ROWS_TO_JUDGE) {
            return;
        }
        if (groups > rows * 2 / 3) {
            rest();
        } else {
            nextRest = FIRST_REST_ROWS;
            rows = 0;
            groups = 0;
        }
    }

    /** Rests for a while, for a reason other than the payoff. */
    void pause() {
        resting = Math.max(resting, FIRST_REST_ROWS);
    }

    private void rest() {
        resting = nextRest;
        nextRest = Math.min(LONGEST_REST_ROWS, nextRest * 4);
        rows = 0;
        groups = 0;
    }
}
