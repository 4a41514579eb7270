package dev.millrace.sql.runtime;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.Slice;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Other spellings of text and bytes. */
public final class Encodings {
    private final TextBuilder result = new TextBuilder();

    /** The first byte, with a sign. */
    public static long ascii(Slice text) {
        return text.length() == 0 ? 0 : text.array()[text.offset()];
    }

    public Slice character(long code) {
        return result.of(code < 0 ? "" : Character.toString((int) (code & 0xFF)));
    }

    public Slice hexOfLong(long value) {
        return result.of(Long.toHexString(value).toUpperCase(Locale.ROOT));
    }

    public Slice hex(Slice text) {
        return result.of(HexFormat.of().withUpperCase().formatHex(text.array(), text.offset(), Utf8.end(text)));
    }

    public Slice toBase64(Slice text) {
        return result.of(Base64.getEncoder().encodeToString(text.toArray()));
    }

    public Slice fromBase64(Slice text) {
        try {
            return result.of(new String(Base64.getDecoder().decode(text.toArray()), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException e) {
            throw new BadRowException("the text is not Base64");
        }
    }

    public Slice urlEncode(Slice text) {
        return result.of(URLEncoder.encode(text.toString(), StandardCharsets.UTF_8));
    }

    public @Nullable Slice urlDecode(Slice text) {
        try {
            return result.of(URLDecoder.decode(text.toString(), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
