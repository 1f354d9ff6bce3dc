package dev.antiphon.picture;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Takes the lines of FFmpeg's {@code framecrc}, which lists a track's packets without decoding them. */
final class PacketList {
    /** Over four hours at 60 a second. */
    private static final int MAX_PACKETS = 1_000_000;

    private static final Pattern HEADER =
            Pattern.compile("#(software|tb|dimensions)(?: 0)?: \\D*(\\d{1,10})[./x](\\d{1,10}).*");

    /** Its stream, decoding time, showing time, duration, size and checksum; then flags, unless it is a plain key. */
    private static final Pattern PACKET =
            Pattern.compile("0, +(-?\\d+), +(-?\\d+), +(-?\\d+), +\\d+, \\w+(?:, F=0x(\\p{XDigit}{1,7}))?.*");

    private static final int KEY = 1;

    /** Cut off by an edit, as when a clip was trimmed on a phone. */
    private static final int DISCARDED = 4;

    private final DoubleStream.Builder frames = DoubleStream.builder();
    private final DoubleStream.Builder keys = DoubleStream.builder();
    private int count;
    private double tick;
    private double end;

    Size size = new Size(0, 0);

    /** The major version of FFmpeg's libavformat. */
    long libraryVersion;

    void add(String line) {
        Matcher header = HEADER.matcher(line);
        Matcher packet = PACKET.matcher(line);
        if (header.matches()) {
            long first = Long.parseLong(header.group(2));
            long second = Long.parseLong(header.group(3));
            switch (header.group(1)) {
                case "software" -> libraryVersion = first;
                case "tb" -> tick = (double) first / second;
                default -> size = new Size((int) first, (int) second);
            }
        } else if (packet.matches()) {
            long shown = Long.parseLong(packet.group(2));
            // An AVI file has only decoding times.
            double time = tick * (shown == Long.MIN_VALUE ? Long.parseLong(packet.group(1)) : shown);
            int flags = packet.group(4) == null ? KEY : Integer.parseInt(packet.group(4), 16);
            if (time >= 0 && (flags & DISCARDED) == 0) {
                add(time, tick * Math.max(0, Long.parseLong(packet.group(3))), (flags & KEY) != 0);
            }
        }
    }

    private void add(double time, double duration, boolean key) {
        if (++count > MAX_PACKETS) {
            throw new PictureException("the video has over " + MAX_PACKETS + " frames");
        }
        frames.add(time);
        if (key) {
            keys.add(time);
        }
        end = Math.max(end, time + duration);
    }

    /** Call it once. */
    Timeline timeline() {
        if (count == 0) {
            throw new PictureException("the video has no frames");
        }
        return new Timeline(
                frames.build().sorted().toArray(), keys.build().sorted().toArray(), end);
    }
}
