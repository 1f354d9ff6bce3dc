package dev.antiphon.gateway.api;

import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.conversation.Image;
import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.turn.Task.Sight;
import dev.antiphon.picture.Picture;
import dev.antiphon.picture.PictureException;
import dev.antiphon.picture.Video;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.JsonNode;

/** Turns the pictures and videos of messages into what the thinker takes. */
final class Sights implements AutoCloseable {
    /**
     * What one request or event may show.
     *
     * @param bytes after decoding and shrinking
     * @param live whether its pictures have decoders of their own, and a detail of {@code auto} means low
     */
    record Allowance(int count, int bytes, boolean live) {
        /** With the text, that stays under the 64 MiB that a thinker takes. */
        static final Allowance REQUEST = new Allowance(Limits.MEDIA_COUNT, 48 << 20, false);

        /** A listener is waiting. */
        static final Allowance EVENT = new Allowance(Image.MAX_COUNT, Image.MAX_BYTES, true);
    }

    /** The frames, and those of a thinker in the same process. */
    static final int COPIES = 2;

    /** Twice SmolVLM's tile, so that the short side of a wide picture still fills it. */
    private static final int LOW_DETAIL_SIDE = 1024;

    private static final List<String> DETAILS = List.of("auto", "low", "high", "original");

    private final GrpcStages stages;
    private final MediaUrls urls;
    private final Video.Budget videoBudget;
    private final Duration timeout;
    private final Decoders pictures = new Decoders("picture");
    private final Decoders livePictures = new Decoders("live picture");
    private final Decoders videos = new Decoders("video");

    Sights(MediaSettings settings, GrpcStages stages) {
        this.stages = stages;
        urls = new MediaUrls(settings);
        videoBudget = settings.videoBudget();
        timeout = settings.requestTimeout();
    }

    /** @param field the one to blame if there is too much */
    Reader reader(String field, Allowance allowance, RequestMemory memory) {
        return new Reader(field, allowance, memory);
    }

    /** Reads the parts of one request, within the limits for all of them together. */
    final class Reader {
        private final String field;
        private final Allowance allowance;
        private final RequestMemory memory;
        private int count;
        private long bytes;
        private long nanos;
        /** When the part that is being read was begun. */
        private long start;

        private Reader(String field, Allowance allowance, RequestMemory memory) {
            this.field = field;
            this.allowance = allowance;
            this.memory = memory;
        }

        Sight picture(Fields part) {
            return read(part, "image", allowance.live(), (file, low) -> {
                int side = low ? LOW_DETAIL_SIDE : Limits.PICTURE_SIDE;
                Decoders decoders = allowance.live() ? livePictures : pictures;
                return new Sight(List.of(inTime(decoders, () -> Picture.normalise(file, side))), List.of(), low);
            });
        }

        /** At high detail a few frames would fill the context. */
        Sight video(Fields part) {
            return read(part, "video", true, (file, low) -> {
                List<Video.Frame> frames = inTime(videos, () -> Video.sample(file, videoBudget));
                return new Sight(
                        frames.stream().map(Video.Frame::file).toList(),
                        frames.stream().map(Video.Frame::timeMs).toList(),
                        low);
            });
        }

        Duration time() {
            return Duration.ofNanos(nanos);
        }

        /** A chat has the URL and the detail in an object. The other protocols have them in the part itself. */
        private Sight read(Fields part, String kind, boolean autoIsLow, BiFunction<byte[], Boolean, Sight> decoder) {
            String name = kind + "_url";
            boolean flat = part.node(name).filter(JsonNode::isObject).isEmpty();
            Fields source = flat ? part : part.requiredObject(name);
            String url = source.requiredString(flat ? name : "url");
            String param = source.param(flat ? name : "url");
            String detail = source.choice("detail", DETAILS)
                    .or(() -> part.choice("detail", DETAILS))
                    .orElse("auto");
            if (!flat) {
                source.refuseOthers();
            }
            admit(part);
            boolean low = detail.equals("low") || (detail.equals("auto") && autoIsLow);
            start = System.nanoTime();
            try {
                return kept(urls.read(url, param, memory, file -> decoder.apply(file, low)));
            } catch (PictureException e) {
                throw new ApiException(
                        HttpStatus.BAD_REQUEST, "invalid_" + kind, param, String.valueOf(e.getMessage()));
            } catch (FfmpegException e) {
                throw ApiErrors.of(e, param);
            } finally {
                nanos += System.nanoTime() - start;
            }
        }

        /** All the fetching, waiting and decoding so far counts against the one timeout. */
        private <T> T inTime(Decoders decoders, Supplier<T> work) {
            return decoders.run(
                    work,
                    timeout.minusNanos(nanos + System.nanoTime() - start),
                    () -> ApiException.tooLarge(
                            field,
                            "the pictures and videos take over " + timeout.toMillis() / 1000.0
                                    + " s to read; send fewer, or try again when the server is less busy"));
        }

        private void admit(Fields part) {
            if (stages.thinkerIsBlind()) {
                throw ApiException.unsupported(
                        part.param("type"),
                        "the thinker, " + stages.thinkerModel().orElse("antiphon") + ", cannot see pictures or video;"
                                + " start the server with one that can, such as HuggingFaceTB/SmolVLM-256M-Instruct");
            }
            if (++count > allowance.count()) {
                throw ApiException.tooLarge(field, "there are more than " + allowance.count() + " pictures and videos");
            }
        }

        private Sight kept(Sight sight) {
            bytes += sight.bytes();
            if (bytes > allowance.bytes()) {
                throw ApiException.tooLarge(
                        field,
                        "the pictures and frames take more than " + (allowance.bytes() >> 20)
                                + " MiB even when shrunk");
            }
            memory.keep(COPIES * sight.bytes());
            return sight;
        }
    }

    @Override
    public void close() {
        urls.close();
        pictures.close();
        livePictures.close();
        videos.close();
    }
}
