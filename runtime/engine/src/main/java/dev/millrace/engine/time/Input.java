package dev.millrace.engine.time;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;

/** What a stateful task knows of one upstream task. */
final class Input {
    final String name;
    long watermark = Watermarks.NONE;
    boolean idle;
    long barrier;

    /** The latest owner of the task that has been heard from. */
    long epoch;

    /** What its last idle mark said. The setting may be edited between runs, so only the frames can tell. */
    long idleAfter;

    /** The idle mark is older than the input's last barrier, so it goes when that barrier is passed on. */
    boolean idleUntilBarrier;

    Input(String stage, int partition) {
        name = stage + "-" + partition;
    }

    void setIdle(boolean nowIdle) {
        idle = nowIdle;
        idleUntilBarrier = false;
    }

    void write(ByteSink out) {
        Binary.writeLong(out, watermark);
        Binary.writeBoolean(out, idle);
        Binary.writeLong(out, idleAfter);
        Binary.writeLong(out, barrier);
        Binary.writeBoolean(out, idleUntilBarrier);
    }

    void read(BinaryReader in) {
        watermark = in.readLong();
        idle = in.readBoolean();
        idleAfter = in.readLong();
        barrier = in.readLong();
        idleUntilBarrier = in.readBoolean();
    }
}
