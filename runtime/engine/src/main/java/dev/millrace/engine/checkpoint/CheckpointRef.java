package dev.millrace.engine.checkpoint;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a commit names a checkpoint. The checksum makes the commit vouch for the manifest, which vouches for each file.
 *
 * @param sequence counts the checkpoints of one epoch
 * @param offset the first input offset that the state does not include
 * @param takenAt epoch milliseconds
 */
public record CheckpointRef(long epoch, long sequence, long offset, long takenAt, long manifestCrc32c) {

    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

    /** False for a name that is no checkpoint's. */
    boolean isLaterThan(String name) {
        Matcher other = NAME.matcher(name);
        if (!other.matches()) {
            return false;
        }
        long otherEpoch = Long.parseLong(other.group(1));
        return otherEpoch < epoch || (otherEpoch == epoch && Long.parseLong(other.group(2)) < sequence);
    }

    static String name(long epoch, long sequence) {
        return epoch + "-" + sequence;
    }

    public String name() {
        return name(epoch, sequence);
    }
}
