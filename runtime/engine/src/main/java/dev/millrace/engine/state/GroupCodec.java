package dev.millrace.engine.state;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;

/** The shape of the state that each key has in a {@link GroupTable}, and its bytes. */
public interface GroupCodec {
    /** How many words a key's state takes. They are all zero for a new key. */
    int words();

    void write(GroupTable table, int entry, ByteSink out);

    /** Restores what {@link #write} wrote, into a new entry. */
    void load(BinaryReader in, GroupTable table, int entry);

    /** Gives each aggregate words of its own, as groups need whose aggregates began at different times. Call before any is made. */
    void separate();

    boolean isSeparate();
}
