package dev.antiphon.gateway.api;

import dev.antiphon.picture.Video;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** See docs/media.md. */
@ConfigurationProperties("antiphon.gateway.media")
record MediaSettings(
        @DefaultValue List<String> hosts,
        @DefaultValue("10s") Duration fetchTimeout,
        @DefaultValue("25MB") DataSize maxSize,
        @DefaultValue("8") int videoFrames,
        @DefaultValue("2") double videoFramesPerSecond,
        @DefaultValue("768") int videoFrameSide,
        @DefaultValue("10000000") long videoSourcePixels,
        @DefaultValue("30s") Duration videoTimeout,
        @DefaultValue("60s") Duration requestTimeout) {
    private static final int MAX_FRAMES = 64;

    MediaSettings {
        if (maxSize.toBytes() < 1 || maxSize.toBytes() > Limits.MEDIA_BYTES) {
            throw new IllegalArgumentException("max-size must be from 1B to " + (Limits.MEDIA_BYTES >> 20) + "MB");
        }
        if (videoFrames < 1
                || videoFrames > MAX_FRAMES
                || videoFrameSide < 16
                || videoFrameSide > Limits.PICTURE_SIDE) {
            throw new IllegalArgumentException("video-frames must be from 1 to " + MAX_FRAMES
                    + ", and video-frame-side from 16 to " + Limits.PICTURE_SIDE);
        }
        if (!(videoFramesPerSecond > 0)
                || videoSourcePixels < 1
                || !fetchTimeout.isPositive()
                || !videoTimeout.isPositive()
                || !requestTimeout.isPositive()) {
            throw new IllegalArgumentException(
                    "video-frames-per-second, video-source-pixels, and the timeouts must be above 0");
        }
    }

    Video.Budget videoBudget() {
        return new Video.Budget(videoFrames, videoFramesPerSecond, videoFrameSide, videoSourcePixels, videoTimeout);
    }
}
