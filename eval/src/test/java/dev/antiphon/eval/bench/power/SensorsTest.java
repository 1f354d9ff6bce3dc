package dev.antiphon.eval.bench.power;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.result.Setup;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensorsTest {
    private static final PowerSource AUTO = new PowerSource("auto");

    @TempDir
    Path powercap;

    private final Library library = new Library();

    /** NVML's functions for two GPUs, behind C's calling convention. A handle is the index plus one. */
    @SuppressWarnings("unused") // Called from native code.
    static final class Library {
        String secondName = "H100";
        int energyStatus;

        int nvmlInit_v2() {
            return 0;
        }

        int nvmlDeviceGetCount_v2(MemorySegment count) {
            count.reinterpret(4).set(JAVA_INT, 0, 2);
            return 0;
        }

        int nvmlDeviceGetHandleByIndex_v2(int index, MemorySegment device) {
            device.reinterpret(8).set(JAVA_LONG, 0, index + 1);
            return 0;
        }

        int nvmlDeviceGetName(MemorySegment device, MemorySegment name, int length) {
            name.reinterpret(length).setString(0, device.address() == 1 ? "H100" : secondName);
            return 0;
        }

        int nvmlDeviceGetUUID(MemorySegment device, MemorySegment uuid, int length) {
            uuid.reinterpret(length).setString(0, "GPU-" + device.address() + "abc");
            return 0;
        }

        int nvmlDeviceGetTotalEnergyConsumption(MemorySegment device, MemorySegment millijoules) {
            millijoules.reinterpret(8).set(JAVA_LONG, 0, 5_000_000_500L * device.address());
            return energyStatus;
        }

        int nvmlDeviceGetPowerUsage(MemorySegment device, MemorySegment milliwatts) {
            milliwatts.reinterpret(4).set(JAVA_INT, 0, 70_500);
            return 0;
        }
    }

    @Test
    void nvmlGivesTheJoulesOfItsCounters() throws IOException {
        Nvml nvml = new Nvml(this::function);

        Sensor sensor = nvml.sensor(nvml.gpus());

        assertThat(sensor.name()).isEqualTo("NVML energy counter: GPU 0 (H100), GPU 1 (H100)");
        assertThat(sensor.counts()).isTrue();
        assertThat(sensor.read()).isEqualTo(15_000_001.5);

        library.energyStatus = 15;

        assertThatThrownBy(sensor::read).hasMessageContaining("the GPU is lost");
    }

    @Test
    void aGpuWithoutACounterGivesItsWatts() throws IOException {
        library.energyStatus = 3;
        Nvml nvml = new Nvml(this::function);

        Sensor sensor = nvml.sensor(nvml.gpus().subList(1, 2));

        assertThat(sensor.counts()).isFalse();
        assertThat(sensor.read()).isEqualTo(70.5);
    }

    @Test
    void theGpuIsTheOneThatCudaWouldTakeOrElseMustBeNamed() throws IOException {
        assertThat(chosen("auto", true, Map.of())).containsExactly(0);
        assertThat(chosen("auto", true, Map.of("CUDA_VISIBLE_DEVICES", "1,0"))).containsExactly(1);
        assertThat(chosen("auto", true, Map.of("CUDA_VISIBLE_DEVICES", "GPU-2a")))
                .containsExactly(1);
        assertThat(chosen("gpu:1,0,1", false, Map.of())).containsExactly(1, 0);
        assertThatThrownBy(() -> chosen("gpu", false, Map.of())).hasMessageContaining("--power gpu:0");
        assertThatThrownBy(() -> chosen("gpu:2", false, Map.of())).hasMessage("NVML has no GPU 2");
        assertThatThrownBy(() -> chosen("auto", true, Map.of("CUDA_VISIBLE_DEVICES", "MIG-1")))
                .hasMessageContaining("MIG");

        library.secondName = "T4";

        assertThatThrownBy(() -> chosen("auto", true, Map.of())).hasMessageContaining("not certain");
        assertThat(chosen("auto", true, Map.of("CUDA_DEVICE_ORDER", "PCI_BUS_ID")))
                .containsExactly(0);
    }

    @Test
    void thisMachinesSensorIsNeverTakenForAnotherServers() throws IOException {
        assertThat(AUTO.onGpu(true, true, setup("cuda (H100)", "H100"))).isTrue();
        assertThat(AUTO.onGpu(true, true, setup("cpu (8 lanes)", "EPYC"))).isFalse();
        assertThat(new PowerSource("gpu").onGpu(false, true, null)).isTrue();
        assertThatThrownBy(() -> new PowerSource("gpu").onGpu(false, false, null))
                .hasMessageContaining("another machine");
        assertThatThrownBy(() -> AUTO.onGpu(false, true, setup("cuda (H100)", "H100")))
                .hasMessageContaining("may lead to another");
        assertThatThrownBy(() -> AUTO.onGpu(true, true, setup("remote", "remote")))
                .hasMessageContaining("another server");
    }

    @Test
    void raplAddsPackagesAndMemoryOnceEachAndGoesRound() throws IOException {
        zones(9_000_000, 1_000_000, 0);
        Rapl rapl = new Rapl(powercap);

        zones(9_500_000, 1_250_000, 7_000_000);
        assertThat(rapl.read()).isEqualTo(0.75);

        zones(2_000_000, 1_500_000, 8_000_000);
        assertThat(rapl.read()).isEqualTo(3.5);
        assertThat(rapl.name()).isEqualTo("RAPL energy counter: package-0, dram");
    }

    @Test
    void aMachineWithoutRaplSaysSo() {
        assertThatThrownBy(() -> new Rapl(powercap.resolve("absent"))).hasMessageContaining("no RAPL counters");
    }

    private void zones(long processor, long memory, long others) throws IOException {
        zone("intel-rapl:0", "package-0", processor);
        zone("intel-rapl:0:0", "core", others);
        zone("intel-rapl:0:1", "dram", memory);
        zone("intel-rapl:1", "psys", others);
        zone("intel-rapl-mmio:0", "package-0", others);
    }

    private void zone(String folder, String name, long microjoules) throws IOException {
        Path zone = Files.createDirectories(powercap.resolve(folder));
        Files.writeString(zone.resolve("name"), name + "\n");
        Files.writeString(zone.resolve("energy_uj"), microjoules + "\n");
        Files.writeString(zone.resolve("max_energy_range_uj"), "10000000\n");
    }

    private List<Integer> chosen(String choice, boolean own, Map<String, String> environment) throws IOException {
        return new PowerSource(choice)
                .among(new Nvml(this::function).gpus(), own, environment).stream()
                        .map(Nvml.Gpu::index)
                        .toList();
    }

    private static Setup setup(String device, String hardware) {
        var model = new Setup.Model("m", "", Map.of());
        return new Setup(
                "b", "", null, "", List.of(new Setup.Replica("thinker", "b", model, device, hardware, Map.of())));
    }

    private Optional<MemorySegment> function(String name) {
        return Arrays.stream(Library.class.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .map(this::upcall);
    }

    private MemorySegment upcall(Method method) {
        MemoryLayout[] layouts = Arrays.stream(method.getParameterTypes())
                .map(type -> type == int.class ? JAVA_INT : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            return Linker.nativeLinker()
                    .upcallStub(
                            MethodHandles.lookup().unreflect(method).bindTo(library),
                            FunctionDescriptor.of(JAVA_INT, layouts),
                            Arena.global());
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.getName(), e);
        }
    }
}
