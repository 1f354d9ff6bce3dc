package dev.antiphon.engine.cuda;

import dev.antiphon.engine.DeviceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.NativePointerObject;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** What using the driver through JCuda takes: loading it, checking its results, and plain addresses. */
final class Driver {
    private Driver() {}

    /** Call it first, once {@code libcuda} is loaded. */
    static void initialise() {
        try {
            unpackBinding();
            check(JCudaDriver.cuInit(0), "starting the NVIDIA driver");
        } catch (IOException | LinkageError e) {
            String cause = e.toString().lines().findFirst().orElse("");
            throw new DeviceException("JCuda's library cannot be loaded from the temporary folder: " + cause, e);
        }
    }

    /**
     * JCuda unpacks its library to a fixed name in the temporary folder, and trusts whatever it finds there: half a
     * file after a full disk, or another user's. So the right file is put there first.
     */
    private static void unpackBinding() throws IOException {
        String name =
                LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName("JCudaDriver-" + JCudaVersion.get()));
        byte[] library = Storage.resource("/lib/" + name);
        Path file = Path.of(System.getProperty("java.io.tmpdir"), name);
        if (!Files.isReadable(file) || !Arrays.equals(Files.readAllBytes(file), library)) {
            Storage.replace(file, library);
        }
    }

    /** Throws unless {@code result} is success. {@code doing} is a phrase such as "copying to the GPU". */
    static void check(int result, String doing) {
        switch (result) {
            case CUresult.CUDA_SUCCESS -> {}
            case CUresult.CUDA_ERROR_NO_DEVICE -> throw new DeviceException("the NVIDIA driver sees no GPU");
            case CUresult.CUDA_ERROR_OUT_OF_MEMORY ->
                throw new DeviceException("the GPU ran out of memory while " + doing
                        + "; free some, choose a smaller model, or use the CPU");
            default -> throw new DeviceException(doing + " failed with " + CUresult.stringFor(result));
        }
    }

    static CUdeviceptr pointer(long address) {
        return new CUdeviceptr().withByteOffset(address);
    }

    static long address(NativePointerObject object) {
        return new Revealed(object).address();
    }

    /** JCuda shows addresses only to subclasses. */
    private static final class Revealed extends NativePointerObject {
        Revealed(NativePointerObject object) {
            super(object);
        }

        long address() {
            return getNativePointer();
        }
    }
}
