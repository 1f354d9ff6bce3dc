package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.assertError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.antiphon.picture.Picture;
import dev.antiphon.testing.Recorder;
import dev.antiphon.v1.ChatMessage;
import dev.antiphon.v1.Media;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class MediaTest {
    private static final String URL = "messages[0].content[0].image_url.url";

    private final Rig rig;

    MediaTest(Rig rig) {
        this.rig = rig;
    }

    @Test
    void picturesKeepTheirPlacesAmongTextAndSpeech() throws Exception {
        String speech =
                "{'type':'input_audio','input_audio':{'data':'%s'}}".formatted(LiveClient.base64(Client.recording()));

        ChatMessage sent = send(
                image(Drawings.url(1), "auto"),
                "{'type':'text','text':'😀 and'}",
                image(Drawings.url(2), "low"),
                speech,
                "{'type':'text','text':'or'}",
                image(Drawings.url(3), "high"));

        assertThat(sent.getText()).isEqualTo("😀 and16000 samples.\nor");
        assertThat(sent.getMediaList())
                .extracting(MediaTest::width, Media::getOffset, Media::getLowDetail, Media::getFrameTimesMsCount)
                .containsExactly(tuple(1, 0, false, 0), tuple(2, 5, true, 0), tuple(3, 22, false, 0));
        assertThat(sent.getMedia(0).getFrames(0).toByteArray()).isEqualTo(Drawings.file(1, "png"));
    }

    @ParameterizedTest
    @CsvSource({"high, 2048", "low, 1024"})
    void aLongPictureIsShrunk(String detail, int width) throws Exception {
        assertThat(width(send(image(Drawings.url(3000), detail)).getMedia(0))).isEqualTo(width);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data:;base64,
            DATA:image/jpeg;base64,
            data:application/octet-stream;name=a,b.png;base64,
            """)
    void theTypeIsIgnoredAndLinesMayBeBroken(String start) throws Exception {
        String lines = Base64.getMimeEncoder().encodeToString(Drawings.file(40, "bmp"));

        assertThat(width(send(image(start + lines.replace("\r\n", "\\r\\n"), "auto"))
                        .getMedia(0)))
                .isEqualTo(40);
    }

    @Test
    void aVideoBecomesTimedFramesOfLowDetail(@TempDir Path folder) throws Exception {
        byte[] video = Files.readAllBytes(
                Recorder.synthesise("color=s=1024x16:r=2:d=8", "-c:v mpeg4", folder.resolve("a.mp4")));

        Media sent = send("{'type':'video_url','video_url':{'url':'%s'}}".formatted(Drawings.url(video)))
                .getMedia(0);

        assertThat(sent.getFrameTimesMsList()).containsExactly(500, 1500, 2500, 3500, 4500, 5500, 6500, 7500);
        assertThat(sent.getFramesCount()).isEqualTo(8);
        assertThat(sent.getLowDetail()).isTrue();
        assertThat(width(sent)).isEqualTo(768);
    }

    @Test
    void aDecisionTakesPicturesInEitherForm() throws Exception {
        String parts = "{'type':'input_image','image_url':'%s','detail':'low'},".formatted(Drawings.url(4))
                + image(Drawings.url(5), "auto");

        HttpResponse<byte[]> response = rig.client.post(
                "/v1/decisions",
                "{'input':[{'role':'user','content':[%s]}],'questions':[{'type':'predicate','instructions':'Dark?'}]}"
                        .formatted(parts));

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(rig.script.lastDecide.getMessages(0).getMediaList())
                .extracting(MediaTest::width, Media::getLowDetail)
                .containsExactly(tuple(4, true), tuple(5, false));
    }

    @Test
    void whatCannotBeSeenIsRefusedWithItsCause() throws Exception {
        String cut = Drawings.url(Arrays.copyOf(Drawings.file(9, "png"), 50));
        String good = image(Drawings.url(1), "auto");

        assertThat(assertError(post(image(cut, "auto")), 400, "invalid_image", URL))
                .contains("cut short");
        assertThat(assertError(post(image("data:image/png;base64,a!", "auto")), 400, "invalid_value", URL))
                .contains("not base64");
        assertThat(assertError(post(image("cat.png", "auto")), 400, "invalid_value", URL))
                .contains("data:image/png");
        assertError(post(image("http://" + rig.client.address() + "/health", "auto")), 400, "url_not_allowed", URL);
        assertError(post(image(cut, "best")), 400, "unsupported_parameter", "messages[0].content[0].image_url.detail");
        assertError(
                post("{'type':'image_url'}"), 400, "missing_required_parameter", "messages[0].content[0].image_url");
        assertError(post(good.replace("image_url", "video_url")), 400, "invalid_video", URL.replace("image", "video"));
        assertError(post(String.join(",", Collections.nCopies(65, good))), 413, "request_too_large", "messages");
    }

    static String image(String url, String detail) {
        return "{'type':'image_url','image_url':{'url':'%s','detail':'%s'}}".formatted(url, detail);
    }

    static String chat(String... parts) {
        return "{'messages':[{'role':'user','content':[%s]}]}".formatted(String.join(",", parts));
    }

    static int width(Media media) {
        return Picture.decode(media.getFrames(0).toByteArray()).width();
    }

    private HttpResponse<byte[]> post(String... parts) throws Exception {
        return rig.client.post(CHAT, chat(parts));
    }

    private ChatMessage send(String... parts) throws Exception {
        HttpResponse<byte[]> response = post(parts);
        assertThat(response.statusCode()).as(Client.json(response).toString()).isEqualTo(200);
        return rig.script.lastGenerate.getMessages(0);
    }
}
