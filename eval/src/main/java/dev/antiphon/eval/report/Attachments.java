package dev.antiphon.eval.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.AudioFormatException;
import dev.antiphon.audio.Wav;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.report.Attachment.Kind;
import dev.antiphon.eval.result.Exhibit;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Embeds the media of the worst samples, worst first, while the budget lasts. Videos get what the rest leave. */
final class Attachments {
    /** In bytes before Base64, which adds a third. */
    record Budget(long total, long each) {
        static final Budget DEFAULT = new Budget(24_000_000, 8_000_000);
    }

    /** No "+xml", nor anything that would end the type in a URL. */
    private static final Pattern PLAYABLE = Pattern.compile("(audio|video)/[a-z0-9.-]+");

    /** A picture is typed by its bytes, so that no document, such as SVG, gets into the page as one. */
    private static final Map<String, Pattern> PICTURES = Map.of(
            "image/png", Pattern.compile("\\x89PNG"),
            "image/jpeg", Pattern.compile("\\xff\\xd8\\xff"),
            "image/gif", Pattern.compile("GIF8[79]a"),
            "image/bmp", Pattern.compile("(?s)BM.{4}\\x00{4}"),
            "image/webp", Pattern.compile("(?s)RIFF.{4}WEBP"));

    private final Budget budget;
    private final Map<Integer, Attachment> spoken = new HashMap<>();
    private final List<Attachment[]> given = new ArrayList<>();
    private long used;
    private int absent;

    Attachments(List<Exhibit> worst, Budget budget) {
        this.budget = budget;
        for (int i = 0; i < worst.size(); i++) {
            Exhibit exhibit = worst.get(i);
            if (exhibit.spoken() != null) {
                spoken.put(i, attach(exhibit.spoken()));
            }
            given.add(new Attachment[exhibit.given().size()]);
            attachGiven(exhibit.given(), given.get(i), false);
        }
        for (int i = 0; i < worst.size(); i++) {
            attachGiven(worst.get(i).given(), given.get(i), true);
        }
    }

    List<Attachment> given(int exhibit) {
        return List.of(given.get(exhibit));
    }

    @Nullable
    Attachment spoken(int exhibit) {
        return spoken.get(exhibit);
    }

    /** How many files were left out; null if none. */
    @Nullable
    String leftOut() {
        return absent == 0 ? null : Text.count(absent, "file");
    }

    private void attachGiven(List<Media> media, Attachment[] into, boolean videos) {
        for (int i = 0; i < into.length; i++) {
            if ((kind(type(media.get(i))) == Kind.VIDEO) == videos) {
                into[i] = attach(media.get(i));
            }
        }
    }

    private Attachment attach(Media media) {
        String type = type(media);
        Kind kind = kind(type);
        if (kind == Kind.OTHER) {
            return leaveOut(media, "its type, " + media.type() + ", cannot be shown", null);
        }
        byte[] bytes;
        try {
            long size = Files.size(media.file());
            if (size > budget.each()) {
                return leaveOut(
                        media,
                        "it has " + megabytes(size) + ", and one file may have " + megabytes(budget.each()),
                        null);
            }
            bytes = Files.readAllBytes(media.file());
        } catch (IOException _) {
            return leaveOut(media, "it could not be read", null);
        }
        return switch (kind) {
            case PICTURE ->
                pictureType(bytes)
                        .map(found -> embed(media, found, bytes, null))
                        .orElseGet(() -> leaveOut(media, "it is not a PNG, JPEG, GIF, BMP or WebP picture", null));
            case AUDIO -> recording(media, type, bytes);
            default -> embed(media, type, bytes, null);
        };
    }

    /** WAV is written again as 16-bit mono, since browsers play few of its other forms. */
    private Attachment recording(Media media, String type, byte[] bytes) {
        try {
            Audio audio = Wav.read(bytes);
            return embed(media, "audio/wav", Wav.write(audio), Waveform.of(audio));
        } catch (AudioFormatException _) {
            return embed(media, type, bytes, null);
        }
    }

    private Attachment embed(Media media, String type, byte[] bytes, @Nullable Waveform waveform) {
        if (used + bytes.length > budget.total()) {
            return leaveOut(media, "the report holds at most " + megabytes(budget.total()) + " of media", waveform);
        }
        used += bytes.length;
        String url = "data:" + type + ";base64," + Base64.getEncoder().encodeToString(bytes);
        return new Attachment(kind(type), url, null, waveform);
    }

    private Attachment leaveOut(Media media, String reason, @Nullable Waveform waveform) {
        absent++;
        return new Attachment(Kind.OTHER, null, media.file().getFileName() + " is left out: " + reason + ".", waveform);
    }

    /** Without parameters. */
    private static String type(Media media) {
        return media.type().split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    private static Kind kind(String type) {
        if (PLAYABLE.matcher(type).matches()) {
            return type.startsWith("audio/") ? Kind.AUDIO : Kind.VIDEO;
        }
        return type.startsWith("image/") ? Kind.PICTURE : Kind.OTHER;
    }

    private static Optional<String> pictureType(byte[] bytes) {
        String start = new String(bytes, 0, Math.min(bytes.length, 12), ISO_8859_1);
        return PICTURES.entrySet().stream()
                .filter(picture -> picture.getValue().matcher(start).lookingAt())
                .map(Map.Entry::getKey)
                .findAny();
    }

    private static String megabytes(long bytes) {
        return Text.number(bytes / 1e6, 1) + " MB";
    }
}
