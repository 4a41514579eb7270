package dev.millrace.engine.state;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;

/**
 * What a snapshot of a {@link GroupCache} holds besides its store.
 *
 * @param floor the lowest space that has not been dropped
 * @param separate see {@link GroupCodec#separate}
 */
public record GroupFacts(long floor, boolean hasFiles, boolean separate) {
    private static final int FILES = 1;
    private static final int SEPARATE = 2;

    public static GroupFacts read(BinaryReader facts) {
        long floor = facts.readLong();
        long flags = facts.readLong();
        return new GroupFacts(floor, (flags & FILES) != 0, (flags & SEPARATE) != 0);
    }

    public void write(ByteSink facts) {
        Binary.writeLong(facts, floor);
        Binary.writeLong(facts, (hasFiles ? FILES : 0) | (separate ? SEPARATE : 0));
    }
}
