package dev.millrace.engine.data;

import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Inputs and outputs for the tests of the text conversions. */
final class Texts {
    static final String REFUSED = "refused";

    private Texts() {}

    /** The text between digits, so that reading past either end changes the result. */
    static Slice embedded(String text) {
        byte[] bytes = Slice.of("77" + text + "77777777").toArray();
        return new Slice().wrap(bytes, 2, bytes.length - 10);
    }

    static String printed(Consumer<ByteSink> print) {
        ByteSink out = new ByteSink(0);
        out.write('>');
        print.accept(out);
        return new Slice().wrap(out.array(), 1, out.size() - 1).toString();
    }

    /** The value, or {@link #REFUSED} if getting it throws the given exception. */
    static Object outcome(Class<? extends RuntimeException> refusal, Supplier<Object> value) {
        try {
            return value.get();
        } catch (RuntimeException e) {
            if (refusal.isInstance(e)) {
                return REFUSED;
            }
            throw e;
        }
    }

    static Object outcome(Supplier<Object> value) {
        return outcome(BadRowException.class, value);
    }

    static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
