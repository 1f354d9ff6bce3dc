package dev.antiphon.gateway.listening;

/** Hears speech in whatever stands well above the noise floor. */
final class AdaptiveDetector implements VoiceDetector {
    private final NoiseFloor floor = new NoiseFloor(1, 0.5, 12);

    @Override
    public double speechProbability(float[] frame) {
        double[] power = {0};
        for (float sample : frame) {
            power[0] += sample * sample / frame.length;
        }
        floor.add(power);
        return power[0] > Math.max(1e-5, 10 * floor.of(0)) ? 1 : 0;
    }
}
