package dev.millrace.connectors.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded JSON records, spelt in all the ways that the grammar allows, and damaged copies of them. */
final class RandomJson {
    /** The long names differ only past their sixteenth byte. */
    static final List<String> COLUMNS =
            List.of("n BIGINT", "i INT", "d DECIMAL(12,3)", "x DOUBLE", "s STRING", "a_rather_long_name_é STRING");

    private static final String[] EXTRA_NAMES = {"", "N", "nn", "a_rather_long_name_è", "a_rather_long_name_"};
    private static final int[] CHARACTERS =
            "abc {}[]:,!#\"\\/\b\f\n\r\t\0\037\177\u0080é\u07ff\u0800€\ud7ff\ue000\uffff😀\udbff\udfff"
                    .codePoints()
                    .toArray();
    private static final byte[] SYNTAX = "{}[]\":,\\ \n0019.eE+-utn".getBytes(UTF_8);

    private final Random random;
    private boolean plain;

    RandomJson(long seed) {
        random = new Random(seed);
    }

    /** Half are compact and in the columns' order, as a topic's are, so that the decoder's guesses often hold. */
    byte[] record() {
        plain = random.nextBoolean();
        Stream<String> members = plain ? COLUMNS.stream().map(this::column) : several(8, this::anyMember);
        return (blank() + join('{', members, '}') + blank()).getBytes(UTF_8);
    }

    /** Replaces, inserts or drops one byte, or cuts the record short. */
    byte[] damage(byte[] record) {
        int at = random.nextInt(record.length);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(record, 0, at);
        if (random.nextInt(4) > 0) {
            out.write(random.nextInt(3) > 0 ? SYNTAX[random.nextInt(SYNTAX.length)] : random.nextInt(256));
        }
        int rest = random.nextInt(10) == 0 ? record.length : at + random.nextInt(2);
        out.write(record, rest, record.length - rest);
        return out.toByteArray();
    }

    private String anyMember() {
        return random.nextBoolean()
                ? column(COLUMNS.get(random.nextInt(COLUMNS.size())))
                : member(pick(EXTRA_NAMES), value(3));
    }

    private String column(String declaration) {
        String[] parts = declaration.split(" ");
        String value = switch (parts[1]) {
            case "STRING" -> string();
            case "BIGINT" -> integer(63);
            case "INT" -> integer(31);
            default -> integer(20) + pick("", ".5", ".0005", ".125e2", "E-2");
        };
        return member(parts[0], random.nextInt(10) == 0 ? "null" : value);
    }

    private String member(String name, String value) {
        return quote(name, !plain && random.nextInt(4) == 0) + blank() + ":" + blank() + value;
    }

    private String value(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> string();
            case 1 -> integer(63) + pick("", "", ".0", "e+5", ".123456789E-07");
            case 2 -> pick("true", "false", "null");
            case 3 -> join('[', several(3, () -> value(depth - 1)), ']');
            default -> join('{', several(3, () -> member(pick("n", "s", "z"), value(depth - 1))), '}');
        };
    }

    private String integer(int bits) {
        return pick("", "", "-") + (random.nextLong() >>> (Long.SIZE - random.nextInt(1, bits + 1)));
    }

    private String string() {
        int alphabet = random.nextBoolean() ? 3 : CHARACTERS.length;
        int[] text = random.ints(random.nextInt(20), 0, alphabet)
                .map(i -> CHARACTERS[i])
                .toArray();
        return quote(new String(text, 0, text.length), random.nextInt(4) == 0);
    }

    private String quote(String text, boolean needlessEscapes) {
        return text.codePoints()
                .mapToObj(c -> c < ' ' || c == '"' || c == '\\' || (needlessEscapes && random.nextBoolean())
                        ? escape(c)
                        : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private String escape(int character) {
        int brief = "\"\\/\b\f\n\r\t".indexOf(character);
        if (brief >= 0 && random.nextBoolean()) {
            return "\\" + "\"\\/bfnrt".charAt(brief);
        }
        return Character.toString(character)
                .chars()
                .mapToObj(pick("\\u%04x", "\\u%04X")::formatted)
                .collect(Collectors.joining());
    }

    private Stream<String> several(int most, Supplier<String> item) {
        return Stream.generate(item).limit(random.nextInt(most + 1));
    }

    private String join(char opener, Stream<String> items, char closer) {
        return items.map(item -> item + blank())
                .collect(Collectors.joining("," + blank(), opener + blank(), String.valueOf(closer)));
    }

    private String blank() {
        return plain ? "" : pick("", "", "", " ", "\r\n\t ");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
