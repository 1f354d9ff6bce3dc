package dev.antiphon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Media;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class LivePicturesTest extends LiveTest {
    @AfterEach
    void restoreSight() throws Exception {
        rig.script.refusesPictures = false;
        Rig.thinkerSees = true;
        rig.client.get("/v1/status");
    }

    @Test
    void aPictureIsPrefilledJoinsTheSpokenQuestionAndStays() throws Exception {
        rig.script.transcript = "What?";
        rig.script.lastPrefill = null;

        live.create(shown(Drawings.url(Drawings.file(20_000, "bmp"))));
        Rig.await(() ->
                rig.script.lastPrefill != null && widths(rig.script.lastPrefill).equals(List.of(1024)));
        live.speak(600);
        live.silence(1000);
        live.done();
        live.ask("More?");
        live.done();

        assertThat(live.all("conversation.item.done").getFirst().at("/item/content"))
                .isEqualTo(Client.tree("[{'type':'input_image','detail':'low'}]"));
        assertThat(prompt()).containsExactly("user: What?", "assistant: What?", "user: More?");
        assertThat(rig.script.lastGenerate.getMessages(1).getMediaList())
                .singleElement()
                .extracting(Media::getOffset, Media::getLowDetail)
                .containsExactly(0, true);
    }

    @Test
    void theOlderHalfGoesWhenThereAreTooMany() throws Exception {
        for (int width = 1; width <= 16; width++) {
            live.create(shown(Drawings.url(width)));
        }
        assertThat(answeredWidths()).hasSize(16);

        String last = live.create(shown(Drawings.url(17)));
        assertThat(answeredWidths()).containsExactly(10, 11, 12, 13, 14, 15, 16, 17);

        live.send("conversation.item.delete", "'item_id':'" + last + "'");
        assertThat(answeredWidths()).containsExactly(10, 11, 12, 13, 14, 15, 16);
    }

    @Test
    void aResponseMayBringItsOwn() throws Exception {
        live.send(
                "response.create",
                "'response':{" + LiveClient.TEXT_ONLY + ",'input':[" + shown(Drawings.url(7)) + "]}");
        live.done();

        assertThat(widths(rig.script.lastGenerate)).containsExactly(7);
        assertThat(answeredWidths()).isEmpty();
    }

    @Test
    void eachReferenceToAPictureCounts() throws Exception {
        String reference = "{'type':'item_reference','id':'" + live.create(shown(Drawings.url(7))) + "'}";
        String response = "'response':{" + LiveClient.TEXT_ONLY + ",'input':[%s]}";

        live.send("response.create", response.formatted(String.join(",", Collections.nCopies(17, reference))));
        assertThat(live.error("request_too_large").toString()).contains("response.input", "more than 16 pictures");

        live.send("response.create", response.formatted(String.join(",", Collections.nCopies(16, reference))));
        live.done();
        assertThat(widths(rig.script.lastGenerate)).hasSize(16);
    }

    @Test
    void aBadPictureOrABlindThinkerGivesAnErrorAndChangesNothing() throws Exception {
        String cut = Drawings.url(Arrays.copyOf(Drawings.file(9, "png"), 50));
        live.send("conversation.item.create", "'event_id':'mine','item':" + shown(cut));
        assertThat(live.error("invalid_image").toString()).contains("mine", "item.content[0].image_url", "cut short");

        Rig.thinkerSees = false;
        Rig.await(() -> rig.client
                        .post(Client.CHAT, MediaTest.chat(MediaTest.image(Drawings.url(1), "low")))
                        .statusCode()
                == 400);
        live.send("conversation.item.create", "'item':" + shown(Drawings.url(1)));
        assertThat(live.error("unsupported_parameter").path("message").stringValue())
                .contains("scripted-thinker, cannot see");

        assertThat(answeredWidths()).isEmpty();
        assertThat(prompt()).containsExactly("user: Well?");
    }

    @Test
    void aPictureThatTheThinkerRefusesFailsOnlyOneResponse() throws Exception {
        rig.script.refusesPictures = true;
        live.create(shown(Drawings.url(1)));

        live.ask("This?");

        assertThat(live.done().at("/status_details/error/message").stringValue())
                .isEqualTo("no pictures");
        assertThat(answeredWidths()).isEmpty();
    }

    private List<Integer> answeredWidths() throws InterruptedException {
        live.create(LiveClient.userText("Well?"));
        live.send("response.create", "'response':{" + LiveClient.TEXT_ONLY + "}");
        assertThat(live.done().path("status").stringValue()).isEqualTo("completed");
        return widths(rig.script.lastGenerate);
    }

    private static List<Integer> widths(GenerateRequest request) {
        return request.getMessagesList().stream()
                .flatMap(message -> message.getMediaList().stream())
                .map(MediaTest::width)
                .toList();
    }

    private static String shown(String url) {
        return "{'type':'message','role':'user','content':[{'type':'input_image','image_url':'%s'}]}".formatted(url);
    }
}
