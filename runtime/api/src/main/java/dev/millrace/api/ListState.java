package dev.millrace.api;

import java.util.ArrayList;
import java.util.List;

/**
 * A list for each key, in the order of adding, without nulls. Elements are stored one by one: adding costs the same however
 * long the list is, and an iterator reads only as far as it goes. Iterators support {@code remove}.
 */
public interface ListState<T> extends Iterable<T> {
    void add(T element);

    boolean isEmpty();

    void clear();

    /** A copy of all the elements. */
    default List<T> toList() {
        List<T> elements = new ArrayList<>();
        forEach(elements::add);
        return elements;
    }
}
