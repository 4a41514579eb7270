package dev.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** States the SQL type of an {@code eval} method's result, or of a parameter, where the Java type leaves it open. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface SqlType {
    /** As a column's type is written in the manifest, such as {@code DECIMAL(10,2)}. */
    String value();
}
