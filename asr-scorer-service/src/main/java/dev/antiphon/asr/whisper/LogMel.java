package dev.antiphon.asr.whisper;

import dev.antiphon.engine.ComputePool;
import java.util.Arrays;

/** Whisper's input features for a window that is padded with zeros to its full length. Thread-safe. */
final class LogMel {
    private static final int HOP = 160;
    static final int FRAMES = Whisper.WINDOW_SAMPLES / HOP;

    private static final int HALF_FRAME = PowerSpectrum.SAMPLES / 2;
    private static final int FRAMES_PER_CHUNK = 50;
    /** Both in powers of ten. */
    private static final float FLOOR = -10;

    private static final float DYNAMIC_RANGE = 8;

    private final float[] hann = new float[PowerSpectrum.SAMPLES];
    /** Each band's triangle, without the zeros on either side. */
    private final float[][] filters;

    private final int[] firstBins;

    LogMel(int bands) {
        for (int i = 0; i < hann.length; i++) {
            hann[i] = (float) (0.5 - 0.5 * Math.cos(2 * Math.PI * i / hann.length));
        }
        filters = new float[bands][];
        firstBins = new int[bands];
        double binHertz = (double) Whisper.SAMPLE_RATE / PowerSpectrum.SAMPLES;
        for (int band = 0; band < bands; band++) {
            double low = edgeHertz(band, bands);
            double peak = edgeHertz(band + 1, bands);
            double high = edgeHertz(band + 2, bands);
            firstBins[band] = (int) Math.ceil(low / binHertz);
            filters[band] = new float[(int) (high / binHertz) + 1 - firstBins[band]];
            for (int i = 0; i < filters[band].length; i++) {
                double hertz = (firstBins[band] + i) * binHertz;
                double height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
                filters[band][i] = (float) (height * 2 / (high - low));
            }
        }
    }

    /** How many frames reach into a window's samples. All later ones are alike. */
    static int framesTouching(int samples) {
        return Math.min(FRAMES, Math.ceilDiv(samples + HALF_FRAME, HOP));
    }

    /** The window's first {@code frames} frames, at least those that touch its samples, as [frames × bands]. */
    float[] of(float[] window, int frames) {
        int touching = framesTouching(window.length);
        float[] features = new float[frames * filters.length];
        Arrays.fill(features, FLOOR);
        ComputePool.parallelFor(Math.ceilDiv(touching, FRAMES_PER_CHUNK), chunk -> {
            int first = chunk * FRAMES_PER_CHUNK;
            analyse(window, first, Math.min(touching, first + FRAMES_PER_CHUNK), features);
        });

        float loudest = FLOOR;
        for (float level : features) {
            loudest = Math.max(loudest, level);
        }
        float faintest = Math.max(FLOOR, loudest - DYNAMIC_RANGE);
        for (int i = 0; i < features.length; i++) {
            features[i] = (Math.max(features[i], faintest) + 4) / 4;
        }
        return features;
    }

    private void analyse(float[] window, int firstFrame, int endFrame, float[] features) {
        PowerSpectrum spectrum = new PowerSpectrum();
        float[] tapered = new float[PowerSpectrum.SAMPLES];
        float[] power = new float[PowerSpectrum.BINS];
        for (int frame = firstFrame; frame < endFrame; frame++) {
            for (int i = 0; i < tapered.length; i++) {
                tapered[i] = hann[i] * sample(window, frame * HOP - HALF_FRAME + i);
            }
            spectrum.compute(tapered, power);
            for (int band = 0; band < filters.length; band++) {
                float energy = 0;
                for (int i = 0; i < filters[band].length; i++) {
                    energy += filters[band][i] * power[firstBins[band] + i];
                }
                features[frame * filters.length + band] = (float) Math.log10(energy);
            }
        }
    }

    /** The padded window is mirrored at both ends. */
    private static float sample(float[] window, int index) {
        int mirrored = Math.min(Math.abs(index), 2 * (Whisper.WINDOW_SAMPLES - 1) - index);
        return mirrored < window.length ? window[mirrored] : 0;
    }

    /** Edges are evenly spaced on Slaney's mel scale, which is linear up to 15 mels at 1 kHz and then logarithmic. */
    private static double edgeHertz(int edge, int bands) {
        double logStep = Math.log(6.4) / 27;
        double topMel = 15 + Math.log(Whisper.SAMPLE_RATE / 2000.0) / logStep;
        double mel = topMel * edge / (bands + 1);
        return 1000 * (mel < 15 ? mel / 15 : Math.exp(logStep * (mel - 15)));
    }
}
