package dev.antiphon.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps a client's view of a conversation, and fails on anything that comes out of order. */
final class StrictCaller implements Caller {
    final List<Item> items = new ArrayList<>();
    final Set<Response> open = new HashSet<>();
    private final Set<String> responseIds = new HashSet<>();
    final List<Verdict> verdicts = new ArrayList<>();
    int timeouts;
    /** The session's setting. */
    boolean speechInterrupts = true;

    private final Set<Response> writing = new HashSet<>();
    private final Set<Response> silenced = new HashSet<>();
    private final Set<Hearing> transcribed = new HashSet<>();
    private final Host clock;
    private boolean speaking;
    private long lastAudioAt;

    StrictCaller(Host clock) {
        this.clock = clock;
    }

    void sendsAudio() {
        speaking = hasFloor();
        lastAudioAt = clock.nowMs();
    }

    void clearsAudio() {
        speaking = false;
    }

    @Override
    public void speechStarted(String itemId, long audioStartMs) {
        if (speechInterrupts) {
            speaking = true;
            silenced.addAll(open);
        }
    }

    @Override
    public void speechStopped(String itemId, long audioEndMs) {
        assertThat(ids()).doesNotContain(itemId);
    }

    @Override
    public void timedOut(String itemId, long audioStartMs, long audioEndMs) {
        assertThat(open).isEmpty();
        timeouts++;
    }

    @Override
    public void committed(String itemId, String previousId) {
        speaking = false;
        assertThat(previousId)
                .isEqualTo(items.isEmpty() ? null : items.getLast().id());
    }

    @Override
    public void itemAdded(Item item, String previousId) {
        assertThat(ids()).doesNotContain(item.id());
        items.add(previousId == null ? 0 : place(previousId) + 1, item);
    }

    @Override
    public void itemDone(Item item, String previousId) {
        assertThat(place(item.id())).isEqualTo(previousId == null ? 0 : place(previousId) + 1);
    }

    @Override
    public void itemTruncated(String itemId, int audioEndMs) {
        assertThat(items.get(place(itemId)).status()).isNotEqualTo(Item.Status.IN_PROGRESS);
    }

    @Override
    public void itemDeleted(String itemId) {
        items.remove(place(itemId));
    }

    @Override
    public void transcribed(String itemId, int contentIndex, Hearing hearing) {
        assertThat(items.get(place(itemId)).content().get(contentIndex)).isSameAs(hearing);
        assertThat(transcribed.add(hearing))
                .as("the first transcript of its speech")
                .isTrue();
    }

    @Override
    public void responseCreated(Response response) {
        assertThat(open.add(response)).isTrue();
        assertThat(responseIds.add(response.id())).as("a new id").isTrue();
        assertThat(open.stream().filter(other -> !other.request().outOfBand())).hasSizeLessThan(2);
    }

    @Override
    public void outputAdded(Response response) {
        assertThat(open.contains(response) && writing.add(response)).isTrue();
    }

    @Override
    public void contentStarted(Response response) {
        assertThat(writing).contains(response);
    }

    @Override
    public void text(Response response, String delta) {
        assertThat(writing).contains(response);
    }

    @Override
    public void audio(Response response, byte[] delta) {
        assertThat(writing).contains(response);
        assertThat(silenced).doesNotContain(response);
        assertThat(hasFloor()).as("the user is being spoken over").isFalse();
    }

    @Override
    public void contentEnded(Response response) {
        assertThat(writing).contains(response);
    }

    @Override
    public void outputDone(Response response) {
        assertThat(writing.remove(response)).isTrue();
    }

    @Override
    public void responseDone(Response response, Verdict verdict) {
        assertThat(writing).doesNotContain(response);
        assertThat(open.remove(response)).as("the response's first ending").isTrue();
        verdicts.add(verdict);
    }

    private boolean hasFloor() {
        return speaking && clock.nowMs() - lastAudioAt < Intake.STALL_MS;
    }

    private int place(String id) {
        assertThat(ids()).contains(id);
        return ids().indexOf(id);
    }

    private List<String> ids() {
        return items.stream().map(Item::id).toList();
    }
}
