// Holds a conversation through LiveKit's RealtimeModel, and prints a report: node with_livekit.js URL
// It drives the model's session as LiveKit's agent does, so it needs no room. LiveKit's warnings go to standard output.

import { on } from "node:events";
import { inspect } from "node:util";
import { initializeLogger, llm } from "@livekit/agents";
import { realtime } from "@livekit/agents-plugin-openai";
import { AudioFrame } from "@livekit/rtc-node";
import { Caller, RATE, scenario } from "./caller.js";

initializeLogger({ pretty: false, level: "warn" });
const caller = new Caller(process.argv[2]);
const session = new realtime.RealtimeModel({ baseURL: `${caller.url}/v1`, apiKey: "unused", tracing: null }).session();
/** @type {{messageId: string, began: number} | undefined} */
let playing;

session.on("error", (event) => caller.errors.push(inspect(event.error)));
session.on("input_audio_transcription_completed", (event) => event.isFinal && caller.heard.push(event.transcript));
session.on("generation_created", follow);
session.on("input_speech_started", async () => {
  if (playing) {
    const { messageId, began } = playing;
    const audioEndMs = Math.min(performance.now() - began, caller.audioMs);
    await session.interrupt();
    await session.truncate({ messageId, audioEndMs });
  }
});

/** @param {llm.GenerationCreatedEvent} generation */
async function follow(generation) {
  const ended = new Promise((resolve) => session.once("metrics_collected", resolve));
  for await (const { messageId, audioStream, textStream } of generation.messageStream) {
    for await (const frame of audioStream) {
      playing ??= { messageId, began: performance.now() };
      caller.noteAudio(frame.data.byteLength);
    }
    playing = undefined;
    for await (const text of textStream) {
      caller.words += text;
    }
    caller.noteReply(messageId, (await ended).cancelled ? "incomplete" : "completed");
  }
  for await (const { callId, name, args } of generation.functionStream) {
    const output = await caller.getWeather(JSON.parse(args));
    await ended;
    await reply(llm.FunctionCallOutput.create({ callId, name, output, isError: false }), "none");
  }
}

/**
 * @param {llm.ChatItem} item
 * @param {llm.ToolChoice} toolChoice
 */
async function reply(item, toolChoice) {
  const history = session.chatCtx.copy();
  history.items.push(item);
  await session.updateChatCtx(history);
  session.updateOptions({ toolChoice });
  await session.generateReply();
}

/** @param {string} itemId */
async function wordsOf(itemId) {
  const events = on(session, "openai_server_event_received", { signal: AbortSignal.timeout(60_000) });
  // The plugin has no use for this event, so its types lack it.
  session.sendEvent(/** @type {any} */ ({ type: "conversation.item.retrieve", item_id: itemId }));
  for await (const [event] of events) {
    if (event.type === "conversation.item.retrieved") {
      return event.item.content[0].transcript;
    }
  }
}

session.updateOptions({ toolChoice: "none" });
await session.updateInstructions(scenario.instructions);
await session.updateTools(
  new llm.ToolContext([llm.tool({ ...scenario.tool, execute: (args) => caller.getWeather(args) })]),
);
await caller.converse(
  (pcm) => session.pushAudio(new AudioFrame(new Int16Array(pcm), RATE, 1, pcm.byteLength / 2)),
  (text) => reply(llm.ChatMessage.create({ role: "user", content: text }), "required"),
);
const [story] = caller.replies.keys();
console.log(JSON.stringify({ ...caller.report(), story_kept: await wordsOf(story) }));
await session.close();
// A closed session keeps its socket, and so this process, until it next has something to send.
await session.clearAudio();
