package dev.millrace.engine.keyed;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.state.Bucket;
import dev.millrace.engine.state.StoredEntry;

/** The entries in which {@link Timers} are stored. They are the only ones whose bucket all keys share. */
public final class TimerEntries {
    private TimerEntries() {}

    /** The key of the shuffle that any entry of a store belongs to. */
    public static byte[] ownerOf(StoredEntry entry) {
        return isTimer(entry)
                ? new BinaryReader().wrap(entry.entryKey(), Long.BYTES).readBytes()
                : entry.key();
    }

    static boolean isTimer(StoredEntry entry) {
        return entry.kind() == Workspace.EVENT_TIMERS
                || entry.kind() == Workspace.CLOCK_TIMERS
                || entry.kind() == Workspace.EXPIRY_TIMERS;
    }

    static StoredEntry of(int kind, long time, byte[] key, byte[] tag) {
        ByteSink entry = new ByteSink(3 * Long.BYTES + key.length + tag.length);
        Sortable.writeLong(entry, time);
        Binary.writeBytes(entry, key);
        entry.write(tag);
        return new StoredEntry(kind, 0, Bucket.NOTHING, entry.toArray(), Bucket.NOTHING);
    }
}
