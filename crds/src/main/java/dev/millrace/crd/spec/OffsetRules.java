package dev.millrace.crd.spec;

import dev.millrace.crd.job.OffsetChoice;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the forms of {@code startingOffsets}. */
final class OffsetRules {
    private static final String FORMS =
            "earliest, latest, group:NAME, a timestamp such as 2026-01-05T10:00:00Z, or partition:offset pairs such as \"0:15,1:230\"";
    private static final String GROUP = "group:";
    private static final Pattern PAIR = Pattern.compile("\\s*([0-9]{1,5})\\s*:\\s*([0-9]{1,18})\\s*");
    private static final Pattern DATED = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}.*");
    private static final int MAX_LENGTH = 25 * Limits.PARTITIONS;

    private OffsetRules() {}

    /** @param alsoAllowed words for the message, of what the caller takes besides; empty, or ending in a comma and a space */
    static OffsetChoice read(Setting setting, String alsoAllowed) {
        String text = setting.text(MAX_LENGTH).strip();
        if (text.isEmpty() || text.equals("earliest")) {
            return OffsetChoice.Edge.EARLIEST;
        }
        if (text.equals("latest")) {
            return OffsetChoice.Edge.LATEST;
        }
        if (text.startsWith(GROUP)) {
            String group = text.substring(GROUP.length()).strip();
            if (!group.matches(Syntax.GROUP)) {
                setting.refuse("needs a consumer group's name after group:, of up to 249 characters");
            }
            return new OffsetChoice.OfGroup(group);
        }
        if (DATED.matcher(text).matches()) {
            return time(setting, text);
        }
        return listed(setting, text, alsoAllowed);
    }

    private static OffsetChoice time(Setting setting, String text) {
        try {
            Instant time = OffsetDateTime.parse(text.replaceFirst(" ", "T")).toInstant();
            if (time.isBefore(Instant.EPOCH)) {
                setting.refuse("is before 1970, where Kafka's timestamps begin; use earliest");
            }
            return new OffsetChoice.AtTime(time);
        } catch (DateTimeParseException e) {
            setting.refuse(
                    Faults.quote(text)
                            + " is not a timestamp with a time and a zone; write it as 2026-01-05T10:00:00Z or 2026-01-05T11:00:00+01:00");
            return OffsetChoice.Edge.EARLIEST;
        }
    }

    private static OffsetChoice listed(Setting setting, String text, String alsoAllowed) {
        SortedMap<Integer, Long> offsets = new TreeMap<>();
        for (String part : text.split(",", -1)) {
            Matcher pair = PAIR.matcher(part);
            if (!pair.matches()) {
                setting.refuse("unknown value " + Faults.quote(text) + "; use " + alsoAllowed + FORMS);
                break;
            }
            if (offsets.put(Integer.parseInt(pair.group(1)), Long.parseLong(pair.group(2))) != null) {
                setting.refuse("names partition " + pair.group(1) + " twice; give each once");
            }
        }
        return new OffsetChoice.Listed(Collections.unmodifiableSortedMap(offsets));
    }
}
