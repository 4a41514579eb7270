package dev.millrace.sql.function;

import static dev.millrace.sql.expr.Types.BYTES;
import static dev.millrace.sql.expr.Types.INT;
import static dev.millrace.sql.expr.Types.STRING;
import static dev.millrace.sql.function.ScalarFunction.define;

import dev.millrace.sql.expr.Call;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.runtime.Encodings;
import dev.millrace.sql.runtime.Hash;
import java.util.List;
import java.util.Set;

/** Character codes, encodings and hashes. */
final class Codes {
    private static final Set<Long> SHA2_BITS = Set.of(224L, 256L, 384L, 512L);

    static final List<ScalarFunction> FUNCTIONS = List.of(
            define("ASCII", "ASCII(s)", "The first byte, which is negative outside ASCII; 0 for the empty string.")
                    .takes(STRING)
                    .returns(INT, Encodings.class, "ascii"),
            define("CHR", "CHR(n)", "The character whose code is n modulo 256; the empty string if n is negative.")
                    .takes(INT)
                    .returns(STRING, Encodings.class, "character"),
            define("HEX", "HEX(x)", "An integer, or the bytes of a string, in upper-case hexadecimal.")
                    .binds(1, 1, Codes::hex),
            define("TO_BASE64", "TO_BASE64(x)", "A STRING or BYTES in Base64.")
                    .binds(1, 1, arguments -> encoded("toBase64", bytes(arguments))),
            define("FROM_BASE64", "FROM_BASE64(s)", "The text that the Base64 stands for.")
                    .takes(STRING)
                    .returns(STRING, Encodings.class, "fromBase64"),
            define("URL_ENCODE", "URL_ENCODE(s)", "Encoded as the value of an HTML form.")
                    .takes(STRING)
                    .returns(STRING, Encodings.class, "urlEncode"),
            define("URL_DECODE", "URL_DECODE(s)", "The reverse; NULL if an escape is malformed.")
                    .takes(STRING)
                    .returns(STRING, Encodings.class, "urlDecode"),
            hash("MD5", "MD5"),
            hash("SHA1", "SHA-1"),
            hash("SHA224", "SHA-224"),
            hash("SHA256", "SHA-256"),
            hash("SHA384", "SHA-384"),
            hash("SHA512", "SHA-512"),
            define("SHA2", "SHA2(s, bits)", "The SHA-2 hash of that length: the constant 224, 256, 384 or 512.")
                    .binds(2, 2, Codes::sha2));

    private Codes() {}

    private static ScalarFunction hash(String name, String algorithm) {
        return define(name, name + "(s)", "The " + algorithm + " hash, in lower-case hexadecimal.")
                .takes(STRING)
                .returns(STRING, Hash.class, "of", algorithm);
    }

    private static Expr sha2(Arguments arguments) {
        if (arguments.as(1, INT) instanceof Expr.Literal literal
                && literal.value() instanceof Long bits
                && SHA2_BITS.contains(bits)) {
            return Call.method(STRING, Hash.class, "of", List.of(arguments.as(0, STRING)), "SHA-" + bits);
        }
        throw new QueryException("the length of SHA2 must be written as 224, 256, 384 or 512");
    }

    private static Expr hex(Arguments arguments) {
        return Types.isInteger(arguments.get(0).type())
                ? encoded("hexOfLong", arguments.get(0))
                : encoded("hex", bytes(arguments));
    }

    private static Expr bytes(Arguments arguments) {
        return arguments.get(0).type().equals(BYTES) ? arguments.get(0) : arguments.as(0, STRING);
    }

    private static Expr encoded(String method, Expr operand) {
        return Call.method(STRING, Encodings.class, method, List.of(operand));
    }
}
