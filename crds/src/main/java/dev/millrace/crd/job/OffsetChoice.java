package dev.millrace.crd.job;

import java.time.Instant;
import java.util.Locale;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** A place in each partition of a topic. {@code toString} is the spec's form. It is stored, so it must not change. */
public sealed interface OffsetChoice {
    /** Where each partition begins or ends. */
    enum Edge implements OffsetChoice {
        EARLIEST,
        LATEST;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a consumer group has committed. */
    record OfGroup(String group) implements OffsetChoice {
        @Override
        public String toString() {
            return "group:" + group;
        }
    }

    /** The first record whose Kafka timestamp is this or later. */
    record AtTime(Instant time) implements OffsetChoice {
        @Override
        public String toString() {
            return time.toString();
        }
    }

    /** Offsets by partition. */
    record Listed(SortedMap<Integer, Long> offsets) implements OffsetChoice {
        @Override
        public String toString() {
            return offsets.entrySet().stream()
                    .map(entry -> entry.getKey() + ":" + entry.getValue())
                    .collect(Collectors.joining(","));
        }
    }
}
