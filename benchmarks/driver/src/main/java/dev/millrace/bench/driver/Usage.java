package dev.millrace.bench.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a process tree has used, from /proc: user+system seconds, the JIT compiler threads' share, peak RSS. */
public record Usage(double cpu, double jit, long peakRssMb) {
    private static final double TICKS_PER_SECOND = 100;

    public static Usage of(ProcessHandle root) {
        long cpu = 0;
        long jit = 0;
        long rssKb = 0;
        for (ProcessHandle process :
                Stream.concat(Stream.of(root), root.descendants()).toList()) {
            Path dir = Path.of("/proc/" + process.pid());
            cpu += ticks(read(dir.resolve("stat")), 4);
            for (Path thread : list(dir.resolve("task"))) {
                String stat = read(thread.resolve("stat"));
                if (stat.contains(" CompilerThre")) {
                    jit += ticks(stat, 2);
                }
            }
            rssKb += read(dir.resolve("status"))
                    .lines()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        }
        return new Usage(cpu / TICKS_PER_SECOND, jit / TICKS_PER_SECOND, rssKb / 1024);
    }

    /** CPU seconds since an earlier reading, without the JIT compilers. */
    public double workSince(Usage before) {
        return cpu - before.cpu - (jit - before.jit);
    }

    /** Adds up the first {@code fields} of utime, stime, cutime, cstime. */
    private static long ticks(String stat, int fields) {
        String[] afterName = stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ");
        return Stream.of(afterName)
                .skip(11)
                .limit(fields)
                .mapToLong(Long::parseLong)
                .sum();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException exited) {
            return "";
        }
    }

    private static List<Path> list(Path dir) {
        try (Stream<Path> entries = Files.list(dir)) {
            return entries.toList();
        } catch (IOException exited) {
            return List.of();
        }
    }
}
