package dev.antiphon.gateway.conversation;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.listening.Microphone;
import dev.antiphon.gateway.listening.TurnDetection;
import dev.antiphon.gateway.listening.VoiceDetector;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Task;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A conversation on a clock that the test moves, and the ways to speak to it. */
abstract class ConversationFixture {
    static final ReplyOptions SPOKEN = new ReplyOptions(
            "", Task.Tools.NONE, null, null, new Task.Voicing(null, null, null, true), AudioFormat.PCM);
    static final ReplyOptions WRITTEN = new ReplyOptions("Write.", Task.Tools.NONE, null, null, null, AudioFormat.PCM);

    FakeHost host;
    StrictCaller caller;
    Conversation conversation;

    @BeforeEach
    void open() {
        host = new FakeHost();
        caller = new StrictCaller(host);
        VoiceDetector anySound = frame -> Math.abs(frame[frame.length / 2]) > 0.05 ? 1 : 0;
        conversation = new Conversation(
                Origin.NONE, host, caller, new Microphone(anySound, Duration.ofSeconds(30)), session(true, 0), "");
        conversation.update(session(true, 0));
    }

    static Session session(boolean createResponse, int idleTimeoutMs) {
        return new Session(
                AudioFormat.PCM,
                new Session.Recognition(true, "", ""),
                new Session.TurnTaking(TurnDetection.ServerVad.DEFAULT, createResponse, true, idleTimeoutMs),
                SPOKEN);
    }

    /** Audio arrives as it is spoken. */
    void audio(int ms, boolean speech) {
        float[] samples = new float[50 * 24];
        for (int i = 0; speech && i < samples.length; i++) {
            samples[i] = i / 60 % 2 == 0 ? 0.4f : -0.4f;
        }
        for (int sent = 0; sent < ms; sent += 50) {
            host.pass(50);
            caller.sendsAudio();
            conversation.append(Pcm16.toBytes(samples));
        }
    }

    void pauseAfter(int speechMs) {
        audio(100, false);
        audio(speechMs, true);
        audio(200, false);
    }

    void turn(String transcript) {
        pauseAfter(500);
        job().hear(transcript, "en");
        audio(400, false);
    }

    FakeHost.FakeJob job() {
        return host.running.getLast();
    }

    List<String> prompt() {
        return ((Task.Reply) job().task)
                .messages().stream()
                        .map(message -> message.role() + ": "
                                + ((Task.Words) message.parts().getFirst()).text())
                        .toList();
    }

    static Item typed(String role, String text) {
        return new Item(Ids.next("item"), new Item.Message(role, List.of(new Item.Text(text))));
    }

    void clear() {
        caller.clearsAudio();
        conversation.clear();
    }
}
