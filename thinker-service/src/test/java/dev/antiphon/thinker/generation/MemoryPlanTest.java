package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.MemoryPlan.GIB;
import static dev.antiphon.thinker.generation.MemoryPlan.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.DeviceException;
import dev.antiphon.engine.DeviceMemory;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelFiles;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryPlanTest {
    private static final MemoryOptions UNSET = new MemoryOptions(null, null, null);

    /** In the two layers of {@link #plan}'s model. */
    private static final int KV_ELEMENTS = 2 * 2 * 64;

    private record Planned(MemoryPlan plan, KvType type) {}

    private final List<Backend> opened = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"qwen2,INT8,FLOAT16", "qwen3,FLOAT,FLOAT32"})
    void thePlanIsWhatIsAllocated(String type, Precision precision, KvType expected) throws IOException {
        assertThat(plannedAsAllocated(new CpuDevice(), ArchitectureTest.withTemplate(type, folder), precision, null))
                .isEqualTo(expected);
    }

    @Test
    void thePlanCountsAVisionTower() {
        plannedAsAllocated(new CpuDevice(), References.tiny("idefics3"), Precision.INT8, null);
        assertThat(opened).hasSize(2);
    }

    /** The model drafts for itself, so there are two of each. */
    @Test
    void thePlanCountsADraftModel() throws IOException {
        ModelFiles files = ArchitectureTest.withTemplate("qwen2", folder);
        MemoryOptions memory = budget(2 * GIB);
        MemoryPlan alone = plannedAsAllocated(new CpuDevice(), files, new Generator.Options(Precision.INT8, memory, 9))
                .plan();
        var drafted = new Generator.Options(Precision.INT8, memory, new Drafting("itself", files, null), 9);
        MemoryPlan both = plannedAsAllocated(new CpuDevice(), files, drafted).plan();

        assertThat(both.weights()).isEqualTo(2 * alone.weights());
        assertThat(both.kv()).isEqualTo(2 * alone.kv());
    }

    @Test
    void thePlanIsWhatIsAllocatedOnAGpu() throws IOException {
        assumeTrue(Devices.whyNoCuda().isEmpty(), "no GPU");
        ModelFiles files = ArchitectureTest.withTemplate("qwen3", folder);
        try (Device gpu = Devices.open("cuda")) {
            assertThat(plannedAsAllocated(gpu, files, Precision.INT8, null)).isEqualTo(KvType.BFLOAT16);
            for (KvType type : gpu.memory().kvTypes()) {
                assertThat(plannedAsAllocated(gpu, files, Precision.INT8, type)).isEqualTo(type);
            }
        }
    }

    @Test
    void aBudgetTooSmallIsRefusedBeforeAnythingIsAllocated() throws IOException {
        var options = new Generator.Options(Precision.INT8, new MemoryOptions(MIB, null, null), 100);
        ModelFiles files = ArchitectureTest.withTemplate("qwen2", folder);
        try (var pool = new ComputePool(1)) {
            assertThatThrownBy(() -> new Generator(files, options, watched(new CpuDevice()), pool))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageMatching("the model needs \\d+ MiB .*memory is 1 MiB. Raise it to at least \\d+MB.*");
        }
        assertThat(opened).isEmpty();
    }

    @Test
    void theCacheGetsWhatTheBudgetLeaves() {
        MemoryPlanner.Result result = plan(budget(140 * MIB), 1, 16 * GIB);
        MemoryPlan plan = result.plan();

        assertThat(plan.budget()).isEqualTo(140 * MIB);
        assertThat(plan.kv()).isEqualTo(2L * KV_ELEMENTS * result.capacity().cacheTokens());
        assertThat(plan.free()).isBetween(0L, 32L * KV_ELEMENTS * 2);
        assertThat(result.description()).contains("workspace 104 MiB", "KV 36 MiB", "of 140 MiB", "in float16");
    }

    @Test
    void theBudgetThatARefusalNamesIsEnough() {
        assertThatThrownBy(() -> plan(budget(104 * MIB), 1, 16 * GIB))
                .hasMessageContainingAll("KV cache of 1024 tokens", "Raise it to at least 105MB");
        assertThat(plan(budget(105 * MIB), 1, 16 * GIB).capacity().context()).isGreaterThanOrEqualTo(1024);
    }

    @Test
    void aBudgetBeyondAllUseLeavesTheRestFree() {
        MemoryPlanner.Result result = plan(budget(8 * GIB), 1, 16 * GIB);

        assertThat(result.capacity().cacheTokens()).isEqualTo(16 * 32_768);
        assertThat(result.plan().free()).isEqualTo(8 * GIB - (104 + 256) * MIB);
    }

    @Test
    void cacheTokensSizesTheCacheWithinTheBudget() {
        assertThat(plan(new MemoryOptions(GIB, 200, null), 1, 16 * GIB)
                        .capacity()
                        .cacheTokens())
                .isEqualTo(224);
        assertThatThrownBy(() -> plan(new MemoryOptions(110 * MIB, 20_000, null), 1, 16 * GIB))
                .hasMessageContainingAll("KV cache of 20000 tokens", "a lower antiphon.thinker.cache-tokens");
    }

    /** The models' caches take 40, 160 and 160 KiB a token. */
    @ParameterizedTest
    @CsvSource({"80,16384,16384", "320,16384,8192", "320,1224,4096"})
    void withNoBudgetTheCacheSuitsTheModelAndTheMachine(int kvHeads, long machineMib, int tokens) {
        MemoryPlanner.Result result = plan(UNSET, kvHeads, machineMib * MIB);

        assertThat(result.capacity().cacheTokens()).isEqualTo(tokens);
        assertThat(result.plan().free()).isZero();
    }

    @Test
    void whatTheMachineCannotHoldIsRefused() {
        assertThatThrownBy(() -> plan(UNSET, 1, 90 * MIB))
                .hasMessageContainingAll("needs 105 MiB", "this machine has 90 MiB", "a smaller model");
        assertThatThrownBy(() -> plan(budget(4 * GIB), 80, GIB))
                .hasMessageContainingAll("would have the thinker take 409", "this machine has 1024 MiB");
    }

    @Test
    void aKvTypeThatTheDeviceLacksIsRefused() {
        assertThatThrownBy(() -> plan(new MemoryOptions(null, null, KvType.FP8), 1, GIB))
                .hasMessage("antiphon.thinker.kv-type is fp8, which the CPU lacks. Choose float32 or float16.");
    }

    private KvType plannedAsAllocated(Device device, ModelFiles files, Precision precision, @Nullable KvType type) {
        var options = new Generator.Options(precision, new MemoryOptions(2 * GIB, null, type), 100);
        return plannedAsAllocated(device, files, options).type();
    }

    private Planned plannedAsAllocated(Device device, ModelFiles files, Generator.Options options) {
        opened.clear();
        try (var pool = new ComputePool(1);
                var generator = new Generator(files, options, watched(device), pool)) {
            MemoryPlan plan = generator.memoryPlan();
            assertThat(List.of(plan.weights(), plan.kv(), plan.workspace(), plan.free()))
                    .allMatch(bytes -> bytes > 0);
            assertThat(plan.weights() + plan.kv() + plan.workspace())
                    .isEqualTo(
                            opened.stream().mapToLong(Backend::allocatedBytes).sum());
            return new Planned(plan, generator.kvType());
        }
    }

    private Device watched(Device device) {
        return (Device) Proxy.newProxyInstance(
                Device.class.getClassLoader(), new Class<?>[] {Device.class}, (_, method, args) -> {
                    Object result = method.invoke(device, args);
                    if (result instanceof Backend backend) {
                        opened.add(backend);
                    }
                    return result;
                });
    }

    private static MemoryOptions budget(long bytes) {
        return new MemoryOptions(bytes, null, null);
    }

    /** For a model of 100 MiB and two layers, on a CPU that has {@code available} bytes. */
    private static MemoryPlanner.Result plan(MemoryOptions options, int kvHeads, long available) {
        DeviceMemory cpu = new CpuDevice().memory();
        var memory = (DeviceMemory) Proxy.newProxyInstance(
                DeviceMemory.class.getClassLoader(),
                new Class<?>[] {DeviceMemory.class},
                (_, method, args) -> method.getName().equals("available") ? available : method.invoke(cpu, args));
        MemoryPlanner.Load load = (backends, capacity) -> {
            Backend backend = backends.get();
            backend.floats(25 * 1024, 1024);
            for (int layer = 0; layer < 2; layer++) {
                backend.kvCache(
                        capacity.pages(), kvHeads, 64, capacity.room(backend).kvType());
            }
        };
        return new MemoryPlanner(32_768, 2, memory, false, load).plan(options, Precision.INT8);
    }
}
