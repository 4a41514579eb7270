package dev.millrace.engine.upgrade;

import dev.millrace.engine.plan.Lineage;
import dev.millrace.engine.upgrade.StageLayout.Content;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Says what a stage that keeps its state gains, loses and leaves stale. */
final class EditNotes {
    private final StageEdit edit;
    private final StageLayout before;
    private final StageLayout after;
    private final List<String> notes = new ArrayList<>();

    private EditNotes(StageEdit edit) {
        this.edit = edit;
        before = edit.before();
        after = edit.after();
    }

    /** Empty if there is nothing to say. */
    static String of(StageEdit edit) {
        EditNotes all = new EditNotes(edit);
        all.calls();
        if (edit.after().keepsRows()) {
            edit.inputs().mapToObj(edit::fields).forEach(all::rows);
        }
        all.inputs();
        all.settings();
        all.sinks();
        return String.join("; ", all.notes);
    }

    private void calls() {
        Matching calls = edit.calls();
        for (int call : calls.added()) {
            String start = after.calls().get(call).argument() == null ? " includes the rows so far" : " starts empty";
            notes.add(calls.after().get(call).text()
                    + (after.keepsRows() ? " starts from the rows that are still held" : start));
        }
        calls.dropped().forEach(call -> notes.add(calls.before().get(call).text() + " is dropped"));
        for (int call : calls.kept()) {
            if (!Matching.isSame(calls.old(call), calls.after().get(call))) {
                String text = calls.after().get(call).text();
                String old = calls.old(call).text();
                notes.add(text + " goes on from " + (old.equals(text) ? "values that were computed otherwise" : old));
            }
        }
    }

    private void rows(Matching fields) {
        for (int field : fields.added()) {
            Lineage.Value value = fields.after().get(field);
            notes.add(value.text() + " is " + (value.count() ? "0" : "NULL") + " in the rows so far");
        }
        fields.dropped().forEach(field -> notes.add(fields.before().get(field).text() + " is no longer kept"));
        for (int field : fields.kept()) {
            if (!Matching.isSame(fields.old(field), fields.after().get(field))) {
                notes.add(fields.after().get(field).text() + " keeps its old value in the rows so far");
            }
        }
    }

    private void inputs() {
        if (!StageEdit.upstreamOf(before).equals(StageEdit.upstreamOf(after))) {
            notes.add("it now reads " + String.join(", ", StageEdit.upstreamOf(after)));
        } else if (!before.feeds().toList().equals(after.feeds().toList())) {
            notes.add("the new filter applies to new rows only");
        }
    }

    private void settings() {
        if (!Objects.equals(before.ttlMillis(), after.ttlMillis())) {
            if (after.content() == Content.OWN) {
                notes.add("each entry keeps its old TTL until it is written again");
            } else {
                notes.add(after.ttlMillis() == null ? "it no longer expires" : "the new TTL applies to it too");
            }
        }
        if (!Objects.equals(before.withinMillis(), after.withinMillis())) {
            notes.add("the keys so far are forgotten when the old distance has passed");
        }
        if (!before.lineage().code().equals(after.lineage().code())) {
            notes.add("the new code must be able to read it");
        }
    }

    private void sinks() {
        after.lineage().upserts().forEach((sink, now) -> {
            Lineage.Upserts was = before.lineage().upserts().get(sink);
            if (was == null) {
                notes.add("sink " + sink + " gets each row when it next changes");
            } else if (!was.rows().equals(now.rows())) {
                notes.add(
                        "rows in sink " + sink + " that the new query filters out, or keys otherwise, are not deleted");
            } else if (!was.columns().equals(now.columns())) {
                notes.add("each row in sink " + sink + " stays as it is until it next changes");
            }
        });
    }
}
