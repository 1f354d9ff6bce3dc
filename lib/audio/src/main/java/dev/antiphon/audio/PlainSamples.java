package dev.antiphon.audio;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Uncompressed samples that fill {@code bytes} of a file from {@code offset} on. */
record PlainSamples(WavFormat format, ByteOrder order, long offset, long bytes) {
    private static final int MAX_PIECE_BYTES = 1 << 20;

    /** Opens the file at its first byte. */
    interface Content {
        InputStream open() throws IOException;
    }

    /** Empty if the file is not WAV, or is one for FFmpeg: compressed, or of over 2 GiB. */
    static Optional<PlainSamples> ofWav(Path file) throws IOException {
        if (!WavChunks.isWav(FileKinds.start(file)) || Files.size(file) > Integer.MAX_VALUE - Long.BYTES) {
            return Optional.empty();
        }
        // Only the pages that hold chunk headers are touched.
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            return of(WavChunks.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)
                    .asByteBuffer()));
        }
    }

    static Optional<PlainSamples> ofWav(byte[] file) {
        return WavChunks.isWav(file) ? of(WavChunks.of(file)) : Optional.empty();
    }

    private static Optional<PlainSamples> of(WavChunks chunks) {
        if (WavFormat.isCompressed(chunks.format())) {
            return Optional.empty();
        }
        ByteBuffer data = chunks.data();
        return Optional.of(
                new PlainSamples(WavFormat.parse(chunks.format()), data.order(), chunks.dataOffset(), data.limit()));
    }

    static PlainSamples ofRaw(long bytes, int sampleRate) {
        if (bytes % Pcm16.SAMPLE_BYTES != 0) {
            throw new AudioFormatException("the audio has an odd number of bytes, so it is not 16-bit PCM");
        }
        WavFormat format = new WavFormat(WavFormat.Encoding.PCM, 1, Audio.checkedRate(sampleRate), Pcm16.SAMPLE_BYTES);
        return new PlainSamples(format, ByteOrder.LITTLE_ENDIAN, 0, bytes);
    }

    AudioDecoder.Source open(Content file, int sampleRate, Duration longest) throws IOException {
        if (bytes / frameBytes() > longest.toSeconds() * format.sampleRate()) {
            throw new AudioTooLongException(longest);
        }
        return new Reader(new Resampler(format.sampleRate(), sampleRate), file.open());
    }

    private int frameBytes() {
        return format.channels() * format.sampleBytes();
    }

    private final class Reader implements AudioDecoder.Source {
        private final Resampler resampler;
        private final InputStream input;
        /** Whole frames: a second of them, unless that is very large. */
        private final int pieceBytes =
                frameBytes() * Math.clamp(MAX_PIECE_BYTES / frameBytes(), 1, format.sampleRate());

        private long left = bytes;

        Reader(Resampler resampler, InputStream input) {
            this.resampler = resampler;
            this.input = input;
        }

        @Override
        public byte[] next() throws IOException {
            float[] samples = new float[0];
            while (samples.length == 0 && left > 0) {
                input.skipNBytes(left == bytes ? offset : 0);
                int wanted = (int) Math.min(left, pieceBytes);
                left -= wanted;
                float[] mono =
                        format.mono(ByteBuffer.wrap(input.readNBytes(wanted)).order(order));
                samples = left == 0 ? resampler.finish(mono) : resampler.push(mono);
            }
            return Pcm16.toBytes(samples);
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }
}
