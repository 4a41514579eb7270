package dev.millrace.engine.aggregate;

import dev.millrace.engine.data.Row;

/** COUNT of an argument. */
record Counter(int argument, int count) implements Accumulator {

    @Override
    public void add(Group group, Row row, long order, int sign) {
        group.addToWord(count, sign);
    }

    @Override
    public void add(Group group, Partial partial) {
        group.addToWord(count, partial.counts[argument]);
    }

    @Override
    public void export(Group group, Partial into) {
        into.counts[argument] = group.word(count);
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        into.addToWord(count, sign * from.word(count));
    }

    @Override
    public void result(Group group, Row out, int field) {
        out.setLong(field, group.word(count));
    }
}
