package dev.antiphon.eval.bench.power;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Setup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which sensor measures the server. Where that is not certain there is none.
 *
 * @param choice {@code auto}, {@code none}, {@code cpu}, {@code gpu}, or {@code gpu:} and indices
 */
public record PowerSource(String choice) {
    public PowerSource {
        choice = choice.toLowerCase(Locale.ROOT);
        if (!choice.matches("auto|none|cpu|gpu(:\\d{1,3}(,\\d{1,3})*)?")) {
            throw new UsageException("--power is auto, none, cpu, gpu or a list such as gpu:0,1, not '" + choice + "'");
        }
    }

    /**
     * Loads a library only if that is where the sensor is.
     *
     * @param own whether the server runs in this process
     * @throws IOException saying why there is no sensor
     */
    public Sensor open(boolean own, String host, @Nullable Setup setup) throws IOException {
        if (!onGpu(own, own || isThisMachine(host), setup)) {
            return new Rapl(Rapl.POWERCAP);
        }
        Nvml nvml = Nvml.load();
        return nvml.sensor(among(nvml.gpus(), own, System.getenv()));
    }

    boolean onGpu(boolean own, boolean local, @Nullable Setup setup) throws IOException {
        if (choice.equals("none")) {
            throw new IOException("--power is none");
        }
        if (!local) {
            throw new IOException("the server is on another machine, whose sensors cannot be read from this one");
        }
        if (!choice.equals("auto")) {
            return !choice.equals("cpu");
        }
        if (!own || setup == null) {
            throw new IOException("a port of this machine may lead to another; if the server at --url runs here,"
                    + " name its sensor with --power gpu or --power cpu");
        }
        if (setup.replicas().stream().anyMatch(replica -> replica.hardware().equals("remote"))) {
            throw new IOException("the thinker is another server; if that runs on this machine too,"
                    + " name the sensor with --power gpu or --power cpu");
        }
        return setup.replicas().stream().anyMatch(replica -> replica.device().startsWith("cuda"));
    }

    List<Nvml.Gpu> among(List<Nvml.Gpu> gpus, boolean own, Map<String, String> environment) throws IOException {
        if (choice.startsWith("gpu:")) {
            List<Nvml.Gpu> named = new ArrayList<>();
            for (String index : choice.substring("gpu:".length()).split(",", -1)) {
                named.add(gpus.stream()
                        .filter(gpu -> gpu.index() == Integer.parseInt(index))
                        .findFirst()
                        .orElseThrow(() -> new IOException("NVML has no GPU " + index)));
            }
            return named.stream().distinct().toList();
        }
        String visible = environment.getOrDefault("CUDA_VISIBLE_DEVICES", "0");
        String first = Arrays.asList(visible.split(",", -1)).getFirst().strip();
        if (first.startsWith("MIG-")) {
            throw new IOException("a MIG instance shares its board's sensor with the others");
        }
        if (gpus.size() == 1) {
            return gpus;
        }
        // Another process has its own environment, which is not known here.
        List<Nvml.Gpu> used = own ? firstVisible(gpus, first, environment) : List.of();
        if (used.size() != 1) {
            throw new IOException("it is not certain which of " + gpus.size()
                    + " GPUs the server uses; give its index in nvidia-smi, as in --power gpu:0");
        }
        return used;
    }

    /** NVML numbers GPUs by their place on the bus. So does CUDA if it is told to, or if none is faster. */
    private static List<Nvml.Gpu> firstVisible(List<Nvml.Gpu> gpus, String first, Map<String, String> environment) {
        if (first.startsWith("GPU-")) {
            return gpus.stream().filter(gpu -> gpu.uuid().startsWith(first)).toList();
        }
        boolean sameOrder = "PCI_BUS_ID".equals(environment.get("CUDA_DEVICE_ORDER"))
                || gpus.stream().map(Nvml.Gpu::name).distinct().count() == 1;
        return sameOrder && first.matches("\\d{1,3}")
                ? gpus.stream().skip(Integer.parseInt(first)).limit(1).toList()
                : List.of();
    }

    private static boolean isThisMachine(String host) throws IOException {
        InetAddress address = InetAddress.getByName(host);
        return address.isLoopbackAddress()
                || address.isAnyLocalAddress()
                || NetworkInterface.getByInetAddress(address) != null;
    }
}
