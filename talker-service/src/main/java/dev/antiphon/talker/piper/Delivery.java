package dev.antiphon.talker.piper;

/**
 * Who says a turn, and how fast. Above {@link #FASTEST_MODEL_SPEED} the model's shortest sounds would get no frames, so
 * the rest of the speed is left to codec2wav, which shortens the waveform.
 *
 * @param speaker ignored by a voice that has only one
 */
public record Delivery(int speaker, float speed) {
    private static final float FASTEST_MODEL_SPEED = 1;

    public Delivery {
        if (!(speed >= 0.25f && speed <= 4)) {
            throw new IllegalArgumentException("speed must be from 0.25 to 4, but is " + speed);
        }
    }

    float modelSpeed() {
        return Math.min(speed, FASTEST_MODEL_SPEED);
    }

    /** How much faster than their own pace the frames are to be played. */
    public float tempo() {
        return speed / modelSpeed();
    }
}
