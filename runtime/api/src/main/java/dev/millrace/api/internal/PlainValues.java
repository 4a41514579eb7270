package dev.millrace.api.internal;

import dev.millrace.api.Row;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of the values that a {@link Row} can hold: a letter for the type, then the value. No form begins another,
 * and those of one scalar type, decimals aside, sort as their values do. Checkpoints hold this, so it can only gain letters.
 */
final class PlainValues {
    /** The classes that need no element type. */
    static final Set<Class<?>> CLASSES = Set.of(
            Boolean.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigDecimal.class,
            String.class,
            byte[].class,
            LocalDate.class,
            LocalTime.class,
            Instant.class,
            Row.class);

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private PlainValues() {}

    static byte[] encode(@Nullable Object value) {
        PlainValues writer = new PlainValues();
        writer.write(value);
        return writer.out.toByteArray();
    }

    private void write(@Nullable Object value) {
        if (value == null) {
            out.write('0');
        } else if (value instanceof Number number) {
            writeNumber(number);
        } else if (value instanceof String text) {
            bytes('s', text.getBytes(StandardCharsets.UTF_8));
        } else if (value instanceof Boolean truth) {
            out.write(truth ? 't' : 'f');
        } else if (value instanceof byte[] bytes) {
            bytes('x', bytes);
        } else if (value instanceof Instant instant) {
            integer('@', instant.getEpochSecond(), Long.BYTES);
            write(instant.getNano());
        } else if (value instanceof LocalDate date) {
            integer('D', date.toEpochDay(), Long.BYTES);
        } else if (value instanceof LocalTime time) {
            integer('T', time.toNanoOfDay(), Long.BYTES);
        } else {
            writeNested(value);
        }
    }

    private void writeNumber(Number number) {
        if (number instanceof Long) {
            integer('8', number.longValue(), Long.BYTES);
        } else if (number instanceof Integer) {
            integer('4', number.longValue(), Integer.BYTES);
        } else if (number instanceof Short) {
            integer('2', number.longValue(), Short.BYTES);
        } else if (number instanceof Byte) {
            integer('1', number.longValue(), 1);
        } else if (number instanceof Double || number instanceof Float) {
            integer(
                    number instanceof Double ? 'd' : 'r',
                    sortable(Double.doubleToLongBits(number.doubleValue())),
                    Long.BYTES);
        } else if (number instanceof BigDecimal decimal) {
            bytes('n', decimal.unscaledValue().toByteArray());
            write(decimal.scale());
        } else {
            throw unsupported(number);
        }
    }

    private void writeNested(Object value) {
        if (value instanceof Row row) {
            integer('R', row.names().size(), Integer.BYTES);
            for (String name : row.names()) {
                write(name);
                write(row.get(name));
            }
        } else if (value instanceof List<?> list) {
            integer('L', list.size(), Integer.BYTES);
            list.forEach(this::write);
        } else if (value instanceof Map<?, ?> map) {
            integer('M', map.size(), Integer.BYTES);
            map.forEach((key, entry) -> {
                write(key);
                write(entry);
            });
        } else {
            throw unsupported(value);
        }
    }

    private static MisuseException unsupported(Object value) {
        return new MisuseException(
                "a row in state cannot hold a " + value.getClass().getName());
    }

    /** Big-endian, with the sign flipped. */
    private void integer(char type, long value, int size) {
        out.write(type);
        long flipped = value ^ (1L << (Byte.SIZE * size - 1));
        for (int shift = Byte.SIZE * (size - 1); shift >= 0; shift -= Byte.SIZE) {
            out.write((int) (flipped >> shift));
        }
    }

    /** A zero is written as 0, 1, and the end as 0, 0. */
    private void bytes(char type, byte[] bytes) {
        out.write(type);
        int from = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == 0) {
                out.write(bytes, from, i + 1 - from);
                out.write(1);
                from = i + 1;
            }
        }
        out.write(bytes, from, bytes.length - from);
        out.write(0);
        out.write(0);
    }

    /** Its own inverse. */
    private static long sortable(long doubleBits) {
        return doubleBits < 0 ? doubleBits ^ Long.MAX_VALUE : doubleBits;
    }

    static @Nullable Object decode(ByteBuffer in) {
        byte type = in.get();
        return switch (type) {
            case '0' -> null;
            case 't', 'f' -> type == 't';
            case '1' -> (byte) (in.get() ^ Byte.MIN_VALUE);
            case '2' -> (short) (in.getShort() ^ Short.MIN_VALUE);
            case '4' -> readInt(in);
            case '8' -> readLong(in);
            case 'r' -> (float) Double.longBitsToDouble(sortable(readLong(in)));
            case 'd' -> Double.longBitsToDouble(sortable(readLong(in)));
            case 'n' -> new BigDecimal(new BigInteger(readBytes(in)), readInt(skipType(in)));
            case 's' -> readString(in);
            case 'x' -> readBytes(in);
            case '@' -> Instant.ofEpochSecond(readLong(in), readInt(skipType(in)));
            case 'D' -> LocalDate.ofEpochDay(readLong(in));
            case 'T' -> LocalTime.ofNanoOfDay(readLong(in));
            default -> decodeNested(type, in);
        };
    }

    private static Object decodeNested(byte type, ByteBuffer in) {
        int size = readInt(in);
        List<@Nullable Object> values = new ArrayList<>();
        switch (type) {
            case 'L' -> {
                while (values.size() < size) {
                    values.add(decode(in));
                }
                return values;
            }
            case 'R' -> {
                List<String> names = new ArrayList<>();
                while (values.size() < size) {
                    names.add(readString(skipType(in)));
                    values.add(decode(in));
                }
                return Row.from(names, values);
            }
            case 'M' -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (int i = 0; i < size; i++) {
                    map.put(decode(in), decode(in));
                }
                return map;
            }
            default -> throw new MisuseException("the state holds a value that a later release wrote");
        }
    }

    private static ByteBuffer skipType(ByteBuffer in) {
        return in.position(in.position() + 1);
    }

    private static int readInt(ByteBuffer in) {
        return in.getInt() ^ Integer.MIN_VALUE;
    }

    private static long readLong(ByteBuffer in) {
        return in.getLong() ^ Long.MIN_VALUE;
    }

    private static String readString(ByteBuffer in) {
        return new String(readBytes(in), StandardCharsets.UTF_8);
    }

    private static byte[] readBytes(ByteBuffer in) {
        ByteBuffer ahead = in.duplicate();
        int length = 0;
        while (ahead.getShort(ahead.position()) != 0) {
            ahead.position(ahead.position() + (ahead.get(ahead.position()) == 0 ? 2 : 1));
            length++;
        }
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = in.get();
            if (bytes[i] == 0) {
                in.get();
            }
        }
        in.position(ahead.position() + Short.BYTES);
        return bytes;
    }
}
