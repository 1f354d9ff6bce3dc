import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Conversation } from "../../gateway/src/main/resources/talk/conversation.js";
import { encode } from "../../gateway/src/main/resources/talk/pcm.js";
import { Player } from "../../gateway/src/main/resources/talk/player.js";
import { timeline } from "../../gateway/src/main/resources/talk/timeline.js";
import { FakeAudioContext, tone } from "./fake-audio.js";

let context, conversation, sent;

beforeEach(() => {
  context = new FakeAudioContext();
  sent = [];
  conversation = new Conversation(new Player(context), (event) => sent.push(event));
});

const receive = (type, fields) => conversation.receive({ type, ...fields });
const audio = (id, seconds) =>
  receive("response.output_audio.delta", { item_id: id, delta: encode(tone(300, seconds)) });
const done = (id, status = "completed") => receive("response.done", { response: { status, output: [{ id }] } });
const userSpeaks = (id) => receive("input_audio_buffer.speech_started", { item_id: id });
const transcribed = (id, transcript) =>
  receive("conversation.item.input_audio_transcription.completed", { item_id: id, transcript });
const shown = () => conversation.messages.map(({ text, state }) => `${text} (${state})`);
const playFor = (seconds) => context.advanceTo(context.sources[0].startsAt + seconds);

function startReply(id, text, seconds) {
  receive("response.created");
  receive("response.output_item.added", { item: { id } });
  receive("response.output_audio_transcript.delta", { item_id: id, delta: text });
  for (let i = 0; i < seconds; i++) audio(id, 1);
}

test("speech empties the queue of a reply that has all arrived, and the server learns what was played", () => {
  startReply("reply", "A long story.", 12);
  done("reply");
  playFor(0.15);
  assert.equal(context.live.length, 12);

  userSpeaks("question");

  assert.deepEqual(context.live, []);
  assert.deepEqual(sent, [
    { type: "conversation.item.truncate", item_id: "reply", content_index: 0, audio_end_ms: 150 },
  ]);
  assert.equal(shown()[0], "A long story. (cut)");
});

test("a reply that was heard to its end is not cut", () => {
  startReply("reply", "Yes.", 1);
  done("reply");
  playFor(1.01);
  assert.equal(conversation.activity, "idle");
  userSpeaks("question");

  assert.deepEqual(sent, []);
  assert.equal(shown()[0], "Yes. (done)");
});

test("typing over a reply cancels it, and its audio still on the way is not played", () => {
  startReply("reply", "Your code is", 1);
  playFor(0.5);
  conversation.type("Stop.");
  audio("reply", 1);
  done("reply", "cancelled");

  assert.deepEqual(context.live, []);
  assert.deepEqual(
    sent.map((event) => event.type),
    ["response.cancel", "conversation.item.truncate", "conversation.item.create", "response.create"],
  );
  assert.deepEqual(shown(), ["Your code is (cut)", "Stop. (done)"]);
});

test("a transcript that comes after its reply stands before it, and a cough leaves nothing", () => {
  userSpeaks("question");
  startReply("reply", "Paris.", 0);
  done("reply");
  transcribed("question", " Which city?");
  userSpeaks("cough");
  transcribed("cough", "");

  assert.deepEqual(shown(), ["Which city? (done)", "Paris. (done)"]);
});

test("a message typed during speech takes the place that the server gave it", () => {
  userSpeaks("spoken");
  conversation.type("Typed.");
  receive("conversation.item.added", { item: { id: "spoken" }, previous_item_id: sent[0].item.id });
  transcribed("spoken", "Spoken.");

  assert.deepEqual(shown(), ["Typed. (done)", "Spoken. (done)"]);
});

test("a failed reply, which the server's history lacks, keeps its place", () => {
  conversation.type("One.");
  receive("response.done", { response: { id: "lost", status: "failed", status_details: {}, output: [] } });
  conversation.type("Two.");
  const [one, , two] = conversation.messages;
  receive("conversation.item.added", { item: { id: two.id }, previous_item_id: one.id });

  assert.deepEqual(shown(), ["One. (done)", " (failed)", "Two. (done)"]);
});

test("a new session is told the conversation so far, without the words that were not heard", () => {
  conversation.type("Which way?");
  startReply("reply", "Turn left. The gate code is nine.", 3);
  playFor(1);
  userSpeaks("unfinished");
  receive("conversation.item.retrieved", { item: { id: "reply", content: [{ transcript: "Turn left." }] } });
  conversation.end();
  sent.length = 0;

  conversation.begin({ voice: "john", instructions: "Be brief." });

  const [{ session }, ...items] = sent;
  assert.deepEqual([session.audio.output.voice, session.instructions], ["john", "Be brief."]);
  assert.deepEqual(
    items.map(({ item }) => [item.role, item.content[0].text]),
    [
      ["user", "Which way?"],
      ["assistant", "Turn left."],
    ],
  );
});

for (const [when, seconds, retold] of [
  ["its voiced words if they were played", 1.01, ["Turn left."]],
  ["nothing if the connection ended while they played", 0.2, []],
]) {
  test(`of a failed reply a new session is told ${when}`, () => {
    startReply("reply", "Turn left. The gate code is nine.", 1);
    const output = [{ id: "reply", content: [{ transcript: "Turn left." }] }];
    receive("response.done", { response: { status: "failed", status_details: {}, output } });
    playFor(seconds);
    conversation.end();
    sent.length = 0;

    conversation.begin({ voice: "", instructions: "" });

    assert.deepEqual(
      sent.slice(1).map(({ item }) => item.content[0].text),
      retold,
    );
  });
}

test("work overlaps the silence with an early start, and follows it without one", () => {
  const spans = (earlyStart, [transcribe_ms, first_token_ms, first_phrase_ms, first_audio_ms]) => {
    const timings = { silence_ms: 500, transcribe_ms, first_token_ms, first_phrase_ms, first_audio_ms };
    const { silence, work } = timeline(timings, earlyStart);
    return [silence, ...work].map(({ from, to }) => `${from}-${to}`).join(" ");
  };
  assert.equal(spans(true, [300, 350, 450, 480]), "0-500 0-300 300-350 350-450 450-480");
  assert.equal(spans(false, [700, null, 850, 880]), "0-500 500-700 700-850 850-880");
});
