/** Any workload on Flink SQL, as a process that the driver starts. It touches no other package of the benchmarks. */
package dev.millrace.bench.flink;
