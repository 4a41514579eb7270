package dev.millrace.sql.runtime;

import dev.millrace.engine.data.Slice;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A message digest, in lower-case hexadecimal. */
public final class Hash {
    private final TextBuilder result = new TextBuilder();
    private final MessageDigest digest;

    public Hash(String algorithm) throws NoSuchAlgorithmException {
        digest = MessageDigest.getInstance(algorithm);
    }

    public Slice of(Slice text) {
        digest.update(text.array(), text.offset(), text.length());
        return result.of(HexFormat.of().formatHex(digest.digest()));
    }
}
