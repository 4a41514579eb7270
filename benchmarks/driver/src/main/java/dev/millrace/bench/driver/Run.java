package dev.millrace.bench.driver;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One measurement: fresh topics, the engine's process, and a read_committed reader of its output. */
public final class Run {
    public static final ObjectMapper JSON = new ObjectMapper();
    public static final List<String> SOURCES = List.of(Env.get("SOURCES").split(","));
    private static final long TIMEOUT_MILLIS = Env.number("TIMEOUT") * 1000L;

    /** Gives the figures of a run, by the names of their columns. */
    public interface Measurement {
        Map<String, Object> take(Run run) throws Exception;
    }

    public interface Reader {
        void accept(ConsumerRecord<byte[], byte[]> record) throws IOException;
    }

    private final Admin admin = Admin.create(Env.config("client.id=benchmarks"));
    private final KafkaConsumer<byte[], byte[]> output = Env.consumer();
    private final List<TopicPartition> partitions = IntStream.range(0, Env.PARTITIONS)
            .mapToObj(p -> new TopicPartition(Env.OUTPUT, p))
            .toList();
    private final ProcessHandle broker;
    private final ProcessBuilder command;
    private @Nullable Process job;
    private long startedAt;

    private Run(String[] args) {
        broker = ProcessHandle.of(Long.parseLong(args[0])).orElseThrow();
        command = new ProcessBuilder(List.of(args).subList(2, args.length))
                .redirectErrorStream(true)
                .redirectOutput(new File(args[1]));
    }

    /**
     * Prints the figures as one JSON object, and exits.
     *
     * @param args the broker's pid, the engine's log file, and the words of its command
     */
    public static void execute(String[] args, Measurement measurement) throws Exception {
        var run = new Run(args);
        int status = 1;
        try {
            run.createTopics();
            System.out.println(JSON.writeValueAsString(measurement.take(run)));
            status = 0;
        } catch (Exception e) {
            e.printStackTrace();
        }
        run.end();
        System.exit(status);
    }

    private void createTopics() throws ExecutionException, InterruptedException {
        var topics = new ArrayList<NewTopic>();
        SOURCES.forEach(source -> topics.add(new NewTopic(Env.topic(source), Env.PARTITIONS, (short) 1)));
        topics.add(new NewTopic(Env.OUTPUT, Env.PARTITIONS, (short) 1)
                .configs(Map.of("message.timestamp.type", "LogAppendTime")));
        admin.createTopics(topics).all().get();
        output.assign(partitions);
        output.endOffsets(partitions); // waits until the new partitions have leaders
    }

    private void end() throws ExecutionException, InterruptedException, IOException {
        if (job != null) {
            if (job.isAlive() && !Env.get("PROFILE").isEmpty()) {
                dumpProfile(job.pid());
            }
            job.descendants().forEach(ProcessHandle::destroyForcibly);
            job.destroyForcibly().waitFor();
        }
        admin.deleteTopics(topics()).all().get();
    }

    /** The engine is killed, so its flight recording must be fetched first. */
    private static void dumpProfile(long pid) throws IOException, InterruptedException {
        String jcmd = System.getProperty("java.home") + "/bin/jcmd";
        Process dump = new ProcessBuilder(jcmd, Long.toString(pid), "JFR.dump", "filename=" + Env.get("PROFILE"))
                .redirectErrorStream(true)
                .start();
        dump.getInputStream().transferTo(System.err);
        dump.waitFor();
    }

    public Admin admin() {
        return admin;
    }

    /** The run's topics, with those that the engine has made for itself. */
    private List<String> topics() throws ExecutionException, InterruptedException {
        return admin.listTopics().names().get().stream()
                .filter(topic -> topic.contains(Env.ID))
                .toList();
    }

    public void startJob() throws IOException {
        startedAt = System.currentTimeMillis();
        job = command.start();
    }

    public double secondsAfterStart(long millis) {
        return (millis - startedAt) / 1e3;
    }

    public void checkRunning() {
        require(job().isAlive(), "the engine exited");
        require(System.currentTimeMillis() - startedAt < TIMEOUT_MILLIS, "timed out; see BENCH_TIMEOUT");
    }

    public Usage jobUsage() {
        return Usage.of(job());
    }

    public Sample sample() {
        Usage ofJob = jobUsage();
        Usage ofBroker = Usage.of(broker);
        return new Sample(System.currentTimeMillis(), ofJob, ofBroker);
    }

    private ProcessHandle job() {
        return Objects.requireNonNull(job, "the engine has not been started").toHandle();
    }

    public ConsumerRecords<byte[], byte[]> pollOutput() {
        return output.poll(Duration.ofMillis(100));
    }

    /** Reads on, to the end of the committed output. */
    public void readOutput(Reader reader) throws IOException {
        var ends = output.endOffsets(partitions);
        while (partitions.stream().anyMatch(p -> output.position(p) < ends.get(p))) {
            for (var record : pollOutput()) {
                reader.accept(record);
            }
        }
    }

    /** The sum of the output's end offsets. */
    public long outputEnd(IsolationLevel level) throws ExecutionException, InterruptedException {
        return ends(partitions, level).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    public boolean hasUncommittedOutput() throws ExecutionException, InterruptedException {
        return outputEnd(IsolationLevel.READ_COMMITTED) != outputEnd(IsolationLevel.READ_UNCOMMITTED);
    }

    public Map<TopicPartition, Long> ends(Collection<TopicPartition> of, IsolationLevel level)
            throws ExecutionException, InterruptedException {
        var latest = of.stream().collect(Collectors.toMap(p -> p, p -> OffsetSpec.latest()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        admin.listOffsets(latest, new ListOffsetsOptions(level))
                .all()
                .get()
                .forEach((partition, info) -> ends.put(partition, info.offset()));
        return ends;
    }

    public static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalStateException(problem);
        }
    }
}
