// Speaks a sentence and transcribes it through LiveKit's Node plugin, and prints a report: node livekit_services.js URL
// LiveKit's warnings go to standard output.

import { inspect } from "node:util";
import { initializeLogger, stt } from "@livekit/agents";
import { STT, TTS } from "@livekit/agents-plugin-openai";
import { AudioFrame } from "@livekit/rtc-node";

initializeLogger({ pretty: false, level: "warn" });
const server = { baseURL: `${process.argv[2]}/v1`, apiKey: "unused" };
const talker = new TTS(server);
const uploading = new STT({ ...server, useRealtime: false });
const streaming = new STT(server);
/** @type {string[]} */
const errors = [];
talker.on("error", (event) => errors.push(inspect(event.error)));
for (const recogniser of [uploading, streaming]) {
  recogniser.on("error", (event) => errors.push(inspect(event.error)));
}

/**
 * Through a Realtime transcription session, in which silence ends the utterance.
 * @param {AudioFrame} speech
 */
async function hearLive(speech) {
  const stream = streaming.stream();
  stream.pushFrame(speech);
  stream.pushFrame(AudioFrame.create(speech.sampleRate, 1, speech.sampleRate));
  for await (const event of stream) {
    if (event.type === stt.SpeechEventType.FINAL_TRANSCRIPT) {
      return event;
    }
  }
}

const speech = await talker.synthesize("What is the capital of France?").collect();
const heard = [await uploading.recognize(speech), await hearLive(speech)].map((event) => event?.alternatives?.[0].text);
console.log(JSON.stringify({ seconds: [speech.samplesPerChannel / speech.sampleRate], heard, errors }));
// The plugin throws if a stream is closed while its voice detector is at work.
process.exit();
