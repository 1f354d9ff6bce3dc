import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, RATE } from "../../gateway/src/main/resources/talk/pcm.js";
import { Player } from "../../gateway/src/main/resources/talk/player.js";
import { Resampler } from "../../gateway/src/main/resources/talk/resampler.js";
import { FakeAudioContext, tone } from "./fake-audio.js";

const inSamples = (seconds) => Math.round(seconds * RATE);

test("each chunk is scheduled at its predecessor's end, however unevenly they arrive", () => {
  const context = new FakeAudioContext();
  const player = new Player(context);
  for (let i = 0; i < 20; i++) {
    context.advanceTo(1.2345 + 0.09 * i + 0.02 * (i % 3));
    player.play("reply", tone(300, 0.1));
  }

  const { sources } = context;
  sources.slice(1).forEach((source, i) => assert.equal(inSamples(source.startsAt), inSamples(sources[i].endsAt)));
  assert.equal(inSamples(sources[19].endsAt - sources[0].startsAt), 2 * RATE);
});

test("a chunk that comes late starts afresh, and the wait does not count as played", () => {
  const context = new FakeAudioContext();
  const player = new Player(context);
  player.play("reply", tone(300, 0.5));
  context.advanceTo(3);
  player.play("reply", tone(300, 0.5));
  assert.ok(context.sources[1].startsAt >= 3);

  context.advanceTo(context.sources[1].startsAt + 0.2);
  player.stop();
  assert.equal(player.playedMs("reply"), 700);
});

test("after a stop, the next reply does not wait for the audio that was dropped", () => {
  const context = new FakeAudioContext();
  const player = new Player(context);
  player.play("first", tone(300, 5));
  player.stop();
  player.play("second", tone(300, 1));

  assert.equal(player.playedMs("first"), 0);
  assert.ok(context.sources[1].startsAt < 0.1);
});

test("PCM is little-endian, and clips rather than wraps", () => {
  const base64 = encode(Float32Array.of(1 / 32768, -1, 1, -2));
  assert.equal(Buffer.from(base64, "base64").toString("hex"), "01000080ff7f0080");
  assert.deepEqual([...decode(base64)], [1 / 32768, -1, 32767 / 32768, -1]);
});

for (const rate of [16000, 24000, 44100, 48000, 96000]) {
  test(`a tone at ${rate} samples a second keeps its pitch and level, whole or in pieces`, () => {
    const input = tone(3000, 0.5, rate);
    const whole = new Resampler(rate, RATE).push(input);
    const expected = tone(3000, 0.5);
    assert.ok(whole.length <= expected.length && whole.length > expected.length - 48, "under 2 ms is held back");
    // The tone's abrupt start rings.
    for (let i = 48; i < whole.length; i++) assert.ok(Math.abs(whole[i] - expected[i]) < 1e-3, `sample ${i}`);

    const resampler = new Resampler(rate, RATE);
    const pieces = [];
    for (let at = 0, size = 1; at < input.length; at += size++) {
      pieces.push(...resampler.push(input.subarray(at, at + size)));
    }
    assert.deepEqual(Float32Array.from(pieces), whole);
  });
}

test("what is too high for the new rate is removed, not folded down", () => {
  const output = new Resampler(44100, RATE).push(tone(13000, 0.2, 44100));
  assert.ok(Math.max(...output.subarray(48).map(Math.abs)) < 5e-4);
});
