package dev.antiphon.eval.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.result.Sample;
import java.util.Base64;
import org.junit.jupiter.api.Test;

/** The moments are given, so every figure is exact. The request was due at 1000. */
class ExchangeTest {
    private final Exchange exchange = new Exchange(new Arrivals(false), 1000.0);

    @Test
    void timesCountFromWhenTheRequestWasDueToPiecesThatHoldSomething() {
        delta(1010, "'role':'assistant','content':''");
        delta(1070, "'audio':{'transcript':'Hi'}");
        delta(1200, audio(100));
        delta(1750, audio(400));
        data(
                1790,
                "{'choices':[],'usage':{'prompt_tokens':9,'completion_tokens':2,'prompt_tokens_details':{'cached_tokens':4}}}");
        data(1800, "[DONE]");

        Reply reply = exchange.reply("", 1810);

        assertThat(exchange.timed(reply))
                .isEqualTo(new Timed(
                        new Sample.Timing(70.0, 200.0, 750, 500.0, new Sample.Playback(450, 1, 0), 2),
                        null,
                        new Timed.Tokens(9, 4, 2)));
        assertThat(reply.pcm()).isEmpty();
    }

    @Test
    void reasoningIsAFirstTokenButNoPartOfTheText() {
        delta(1040, "'reasoning_content':'Hm'");
        delta(1500, "'content':'Yes'");
        data(1500, "[DONE]");

        Reply reply = exchange.reply("", 1500);

        assertThat(reply.timing().ttftMs()).isEqualTo(40);
        assertThat(reply.text()).isEqualTo("Yes");
        assertThat(exchange.timed(reply).tokens()).isNull();
    }

    @Test
    void anErrorStandsThoughTheStreamThenEndsAsUsual() {
        delta(1040, "'content':'Half'");
        data(1050, "{'error':{'message':'out of memory'}}");
        data(1050, "[DONE]");

        assertThatThrownBy(() -> exchange.reply("", 1050)).hasMessage("the reply failed: out of memory");
    }

    private static String audio(int ms) {
        return "'audio':{'data':'" + Base64.getEncoder().encodeToString(new byte[48 * ms]) + "'}";
    }

    private void delta(double at, String fields) {
        data(at, "{'choices':[{'delta':{" + fields + "}}]}");
    }

    private void data(double at, String json) {
        exchange.line("data: " + json.replace('\'', '"'), at);
    }
}
