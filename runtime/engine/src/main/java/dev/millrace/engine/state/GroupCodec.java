package dev.millrace.engine.state;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;

/** The shape of the state that each key has in a {@link GroupTable}, and its bytes. */
public interface GroupCodec {
    /** How many words a key's state takes. They are all zero for a new key. */
    int words();

    void write(GroupTable table, int entry, ByteSink out);

    /** Adds what {@link #write} wrote to an entry. On a new entry, that restores it exactly. */
    void merge(BinaryReader in, GroupTable table, int entry);
}
