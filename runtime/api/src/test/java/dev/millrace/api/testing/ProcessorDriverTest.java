package dev.millrace.api.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Context;
import dev.millrace.api.KeyedProcessor;
import dev.millrace.api.ListState;
import dev.millrace.api.MapState;
import dev.millrace.api.Row;
import dev.millrace.api.Setup;
import dev.millrace.api.Timer;
import dev.millrace.api.ValueState;
import dev.millrace.api.internal.Host;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProcessorDriverTest {
    private static final Row A = Row.of("k", "a");
    private static final Row B = Row.of("k", "b");

    private enum Colour {
        RED
    }

    private record Inner(int number, Colour colour) {}

    private record Outer(String text, Inner inner, List<Inner> list, Map<String, Long> map, Instant missing) {}

    private static final class Scripted implements KeyedProcessor {
        Consumer<Setup> onOpen = setup -> {};
        Consumer<Context> onRow = context -> {};
        BiConsumer<Timer, Context> onTimer = (timer, context) -> {};

        @Override
        public void open(Setup setup) {
            onOpen.accept(setup);
        }

        @Override
        public void process(Row row, Context context) {
            onRow.accept(context);
        }

        @Override
        public void onTimer(Timer timer, Context context) {
            onTimer.accept(timer, context);
        }
    }

    private final Scripted processor = new Scripted();
    private ProcessorDriver driver;

    private <S> S declare(Function<Setup, S> declaration) {
        List<S> state = new ArrayList<>();
        processor.onOpen = setup -> state.add(declaration.apply(setup));
        driver = new ProcessorDriver(() -> processor, List.of("k"), Map.of());
        return state.get(0);
    }

    private void with(Row key, Consumer<Context> action) {
        processor.onRow = action;
        driver.process(key);
    }

    @Test
    void everyKindOfValueComesBackEqual() {
        ValueState<Row> state = declare(setup -> setup.valueState("v", Row.class));
        List<Object> values = Arrays.asList(
                null,
                true,
                false,
                (byte) -1,
                (short) -2,
                -3,
                Long.MIN_VALUE,
                -1.5f,
                Double.NaN,
                new BigDecimal("-1.50"),
                "",
                "é\0x\0",
                new byte[] {0, 0, 1, -1},
                LocalDate.MIN,
                LocalTime.MAX,
                Instant.ofEpochSecond(-5, 7),
                List.of(A),
                Map.of(1, List.of()));
        Row row = Row.from(
                IntStream.range(0, values.size()).mapToObj(i -> "f" + i).toList(), values);

        with(A, context -> state.set(row));

        with(A, context -> assertThat(state.get()).isEqualTo(row));
        with(B, context -> assertThat(state.get()).isNull());
    }

    @Test
    void recordsNestAndHoldCollections() {
        ListState<Outer> state = declare(setup -> setup.listState("l", Outer.class));
        Inner inner = new Inner(1, Colour.RED);
        Outer value = new Outer("x", inner, List.of(inner), Map.of("a", 1L), null);

        with(A, context -> state.add(value));

        with(A, context -> assertThat(state.toList()).containsExactly(value));
    }

    @Test
    void theStoredFormNeverChanges() throws Exception {
        MemoryBackend backend = new MemoryBackend();
        var host = new Host(backend, Map.of(), null, false);
        ValueState<Inner> state = host.valueState("s", Inner.class);
        processor.onRow = context -> state.set(new Inner(1, Colour.RED));

        host.process(processor, A);

        assertThat(backend.get("svs\0\0".getBytes(StandardCharsets.ISO_8859_1)))
                .asString(StandardCharsets.ISO_8859_1)
                .isEqualTo("\1R\200\0\0\2snumber\0\0" + "4\200\0\0\1scolour\0\0sRED\0\0");
    }

    @Test
    void aMapIteratesInTheOrderOfItsKeys() {
        MapState<Double, String> state = declare(setup -> setup.mapState("m", Double.class, String.class));
        List<Double> keys =
                new SplittableRandom(1).doubles(100, -1e9, 1e9).boxed().toList();

        with(A, context -> keys.forEach(key -> state.put(key, "x")));

        with(
                A,
                context ->
                        assertThat(state).extracting(Map.Entry::getKey).containsExactlyElementsOf(new TreeSet<>(keys)));
    }

    @Test
    void eachElementExpiresByItself() {
        ListState<String> state = declare(setup -> setup.listState("l", String.class, Duration.ofSeconds(10)));
        with(A, context -> state.add("first"));
        driver.advanceProcessingTime(Duration.ofMillis(9999));
        with(A, context -> state.add("second"));
        with(A, context -> assertThat(state.toList()).containsExactly("first", "second"));

        driver.advanceProcessingTime(Duration.ofMillis(1));

        with(A, context -> assertThat(state.toList()).containsExactly("second"));
        assertThat(driver.timers()).isEmpty();
    }

    @Test
    void aWriteRenewsTheTtlAndAReadDoesNot() {
        ValueState<Long> state = declare(setup -> setup.valueState("v", long.class, Duration.ofSeconds(10)));
        with(A, context -> state.set(1L));
        driver.advanceProcessingTime(Duration.ofSeconds(6));
        with(A, context -> state.set(2L));
        driver.advanceProcessingTime(Duration.ofSeconds(6));
        with(A, context -> assertThat(state.get()).isEqualTo(2));

        driver.advanceProcessingTime(Duration.ofSeconds(4));

        assertThat(driver.hasState()).isFalse();
    }

    @Test
    void timersFireOnceEachInOrderUnlessCancelled() {
        declare(Setup::config);
        processor.onTimer = (timer, context) ->
                context.emit(context.key().with("at", timer.time().toEpochMilli()));
        with(
                A,
                context -> List.of(30, 10, 10, 25)
                        .forEach(time -> context.setTimer(Timer.eventTime(Instant.ofEpochMilli(time)))));
        with(B, context -> context.setTimer(Timer.eventTime(Instant.ofEpochMilli(20))));
        with(A, context -> context.cancelTimer(Timer.eventTime(Instant.ofEpochMilli(25))));

        assertThat(driver.advanceWatermark(Instant.ofEpochMilli(30)))
                .containsExactly(A.with("at", 10L), B.with("at", 20L), A.with("at", 30L));
    }

    @Test
    void aTimerThatSetsTheNextStopsWithTheInput() {
        declare(Setup::config);
        processor.onTimer = (timer, context) -> {
            context.emit(A);
            context.setTimer(Timer.processingTime(timer.time().plusSeconds(1)));
        };
        with(A, context -> context.setTimer(Timer.processingTime(context.processingTime())));

        assertThat(driver.advanceProcessingTime(Duration.ofMillis(2500))).hasSize(3);
        assertThat(driver.finish()).hasSize(1);
    }

    @Test
    void misuseIsNamed() {
        assertThatThrownBy(() -> declare(setup -> setup.valueState("v", Thread.class)))
                .hasMessageContaining("cannot hold java.lang.Thread");
        assertThatThrownBy(() ->
                        declare(setup -> List.of(setup.valueState("v", Long.class), setup.listState("v", Long.class))))
                .hasMessageContaining("declared twice");
        ValueState<Long> state = declare(setup -> setup.valueState("v", Long.class));
        assertThatThrownBy(state::get).hasMessageContaining("only within process and onTimer");
        processor.onTimer = (timer, context) -> context.setTimer(timer);
        with(A, context -> context.setTimer(Timer.eventTime(Instant.EPOCH)));
        assertThatThrownBy(() -> driver.advanceWatermark(Instant.EPOCH)).hasMessageContaining("could go on for ever");
    }

    @Test
    void timersOfTheTwoKindsCannotSetEachOtherForEver() {
        declare(Setup::config);
        driver.advanceWatermark(Instant.EPOCH);
        processor.onTimer = (timer, context) -> context.setTimer(Timer.eventTime(Instant.EPOCH));
        with(
                A,
                context -> context.setTimer(
                        Timer.processingTime(context.processingTime().plusSeconds(1))));
        assertThatThrownBy(() -> driver.advanceProcessingTime(Duration.ofSeconds(2)))
                .hasMessageContaining("due already");
    }
}
