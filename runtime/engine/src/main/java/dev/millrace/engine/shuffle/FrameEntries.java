package dev.millrace.engine.shuffle;

import dev.millrace.engine.binary.BinaryReader;

/** A cursor over the entries of a frame. */
public final class FrameEntries {
    private final BinaryReader in;
    private int keyOffset;
    private int keyLength;

    public FrameEntries(Frame frame) {
        in = new BinaryReader().wrap(frame.bytes(), frame.body());
    }

    public boolean hasNext() {
        return in.position() < in.array().length;
    }

    public void next() {
        keyLength = in.readSize() >>> 1;
        int valueLength = in.readSize();
        keyOffset = in.position();
        in.seek(keyOffset + keyLength + valueLength);
    }

    public int keyOffset() {
        return keyOffset;
    }

    public int keyLength() {
        return keyLength;
    }

    public int valueOffset() {
        return keyOffset + keyLength;
    }
}
