package dev.millrace.engine.task;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.time.InputProgress;
import dev.millrace.engine.time.Watermarks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a snapshot says of the shuffle that its task read. */
public final class TaskHistory {
    private TaskHistory() {}

    /** Makes a snapshot fit for a task that reads a new shuffle. */
    public static void restart(Path folder, StatefulStage stage) throws IOException {
        BinaryReader old = FactsFile.take(folder).orElse(null);
        if (old == null) {
            return;
        }
        old.readString();
        old.readLong();
        old.readLong();
        old.readBoolean();
        InputProgress inputs = new InputProgress(List.of());
        inputs.read(old);
        ByteSink facts = FactsFile.newContent();
        Binary.writeString(facts, stage.shape());
        Binary.writeLong(facts, 0);
        Binary.writeLong(facts, Watermarks.NONE);
        Binary.writeBoolean(facts, false);
        new InputProgress(stage.upstream(), inputs.watermark(), inputs.clock()).write(facts);
        facts.write(old.array(), old.position(), old.array().length - old.position());
        FactsFile.write(folder, facts);
    }
}
