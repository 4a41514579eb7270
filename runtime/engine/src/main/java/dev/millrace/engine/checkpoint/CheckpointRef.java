package dev.millrace.engine.checkpoint;

/**
 * How a commit names a checkpoint. The checksum makes the commit vouch for the manifest, which vouches for each file.
 *
 * @param sequence counts the checkpoints of one epoch
 * @param offset the first input offset that the state does not include
 * @param takenAt epoch milliseconds
 */
public record CheckpointRef(long epoch, long sequence, long offset, long takenAt, long manifestCrc32c) {

    static String name(long epoch, long sequence) {
        return epoch + "-" + sequence;
    }

    public String name() {
        return name(epoch, sequence);
    }
}
