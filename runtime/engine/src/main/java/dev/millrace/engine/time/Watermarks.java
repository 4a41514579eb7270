package dev.millrace.engine.time;

/** The two watermarks that are not times, and the rule by which a watermark closes a window. */
public final class Watermarks {
    /** No row has been seen. */
    public static final long NONE = Long.MIN_VALUE;

    /** No row will follow. */
    public static final long END = Long.MAX_VALUE;

    private Watermarks() {}

    public static boolean closes(long watermark, long windowEnd) {
        return watermark >= windowEnd - 1;
    }

    /** The watermark that lies some milliseconds behind this one. */
    public static long delayed(long watermark, long millis) {
        return watermark == END ? END : plus(watermark, -millis);
    }

    /** Adds, and stops at the ends of the range. */
    public static long plus(long time, long millis) {
        long sum = time + millis;
        boolean overflowed = ((time ^ sum) & (millis ^ sum)) < 0;
        return overflowed ? (millis < 0 ? NONE : END) : sum;
    }
}
