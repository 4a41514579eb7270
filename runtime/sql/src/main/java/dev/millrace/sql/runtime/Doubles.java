package dev.millrace.sql.runtime;

import dev.millrace.engine.data.BadRowException;
import java.math.BigDecimal;

/** Floating-point arithmetic in which finite operands never give an infinite result. */
public final class Doubles {
    private Doubles() {}

    public static double add(double a, double b) {
        return checked(a + b, a, b);
    }

    public static double subtract(double a, double b) {
        return checked(a - b, a, b);
    }

    public static double multiply(double a, double b) {
        return checked(a * b, a, b);
    }

    public static double divide(double a, double b) {
        if (b == 0) {
            throw Integers.divisionByZero();
        }
        return checked(a / b, a, b);
    }

    public static double remainder(double a, double b) {
        if (b == 0) {
            throw Integers.divisionByZero();
        }
        return a % b;
    }

    /** StrictMath gives the same bits on every machine, so a replay computes what was computed before. */
    public static double power(double base, double exponent) {
        return checked(StrictMath.pow(base, exponent), base, exponent);
    }

    public static double round(double value, long places) {
        return Double.isFinite(value)
                ? checked(Decimals.round(BigDecimal.valueOf(value), places).doubleValue(), value, 0)
                : value;
    }

    public static double toFloat(double value) {
        return checked((float) value, value, 0);
    }

    public static long truncate(double value) {
        if (Double.isNaN(value)) {
            throw new BadRowException("not a number");
        }
        if (value < -0x1p63 || value >= 0x1p63) {
            throw new ArithmeticException();
        }
        return (long) value;
    }

    private static double checked(double result, double a, double b) {
        if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
            throw new ArithmeticException();
        }
        return result;
    }
}
