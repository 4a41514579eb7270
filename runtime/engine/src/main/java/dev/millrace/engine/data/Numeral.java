package dev.millrace.engine.data;

/** The syntax of a number: an optional sign, digits with an optional point, and an optional exponent. */
final class Numeral {
    static final int MAX_EXPONENT = 9999;

    private Numeral() {}

    /** The position after the digits and the point, given the position after the whole digits. */
    static int mantissaEnd(byte[] bytes, int first, int point, int end) {
        if (point < end && bytes[point] == '.') {
            int after = Ascii.skipDigits(bytes, point + 1, end);
            if (after - first > 1) {
                return after;
            }
        } else if (point > first) {
            return point;
        }
        throw malformed();
    }

    /** The exponent, which must be all that follows the mantissa; zero if nothing does. */
    static int exponent(byte[] bytes, int mantissaEnd, int end) {
        if (mantissaEnd == end) {
            return 0;
        }
        int first = Ascii.skipSign(bytes, mantissaEnd + 1, end);
        if ((bytes[mantissaEnd] | 0x20) != 'e' || first == end || Ascii.skipDigits(bytes, first, end) != end) {
            throw malformed();
        }
        int exponent = 0;
        for (int at = first; at < end; at++) {
            exponent = exponent * 10 + (bytes[at] - '0');
            if (exponent > MAX_EXPONENT) {
                throw new BadRowException("the number's exponent is beyond the limit of " + MAX_EXPONENT);
            }
        }
        return bytes[mantissaEnd + 1] == '-' ? -exponent : exponent;
    }

    private static BadRowException malformed() {
        return new BadRowException("the text is not a number such as 12, -0.5 or 1e3");
    }
}
