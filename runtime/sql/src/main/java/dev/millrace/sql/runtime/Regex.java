package dev.millrace.sql.runtime;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Slice;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Java's regular expressions, on slices. It keeps the last pattern, which is nearly always the next. */
public final class Regex {
    private final MeteredText subject = new MeteredText();
    private final TextBuilder replaced = new TextBuilder();
    private final Slice extracted = new Slice();
    private final Slice source = new Slice();
    private Matcher matcher = Pattern.compile("").matcher("");

    public boolean occurs(Slice text, Slice pattern) {
        start(text, pattern);
        return find();
    }

    public long count(Slice text, Slice pattern) {
        start(text, pattern);
        long matches = 0;
        while (find()) {
            matches++;
        }
        return matches;
    }

    /** From 1, in UTF-16 units, as Flink counts. */
    public long position(Slice text, Slice pattern) {
        start(text, pattern);
        return find() ? matcher.start() + 1L : 0;
    }

    public @Nullable Slice extract(Slice text, Slice pattern, long group) {
        start(text, pattern);
        if (group < 0 || group > matcher.groupCount() || !find() || matcher.start((int) group) < 0) {
            return null;
        }
        int from = subject.byteIndex(matcher.start((int) group));
        return extracted.wrap(text.array(), from, subject.byteIndex(matcher.end((int) group)) - from);
    }

    public Slice replace(Slice text, Slice pattern, Slice replacement) {
        start(text, pattern);
        replaced.start();
        int at = text.offset();
        while (find()) {
            replaced.add(text, at, subject.byteIndex(matcher.start()));
            replaced.add(replacement);
            at = subject.byteIndex(matcher.end());
        }
        replaced.add(text, at, Utf8.end(text));
        return replaced.finish();
    }

    private void start(Slice text, Slice pattern) {
        if (!Utf8.equal(pattern, source)) {
            try {
                matcher = Pattern.compile(pattern.toString()).matcher("");
            } catch (PatternSyntaxException e) {
                // Its message quotes the pattern, which here comes from a record.
                throw new BadRowException("the pattern is not a regular expression");
            }
            source.wrap(pattern.toArray());
        }
        subject.show(text);
        matcher.reset(subject);
    }

    private boolean find() {
        try {
            return matcher.find();
        } catch (StackOverflowError e) {
            throw new BadRowException(
                    "the text is too long for a pattern that repeats a group; repeat a class, such as [ab]*");
        }
    }
}
