// Holds a conversation through OpenAI's Agents SDK, and prints a report: node with_agents.js URL

import { inspect } from "node:util";
import { OpenAIRealtimeWebSocket, RealtimeAgent, RealtimeSession, tool } from "@openai/agents-realtime";
import { Caller, scenario } from "./caller.js";

const caller = new Caller(process.argv[2]);
const agent = new RealtimeAgent({
  name: "Assistant",
  instructions: scenario.instructions,
  tools: [tool({ ...scenario.tool, execute: (args) => caller.getWeather(args) })],
});
const transport = new OpenAIRealtimeWebSocket({ url: `${caller.url.replace("http", "ws")}/v1/realtime` });
const session = new RealtimeSession(agent, { transport, tracingDisabled: true, config: { toolChoice: "none" } });

session.on("error", (error) => caller.errors.push(inspect(error, { depth: 4 })));
session.on("audio", (event) => caller.noteAudio(event.data.byteLength));
transport.on("audio_transcript_delta", (event) => (caller.words += event.delta));
// The SDK emits an event under its own name only if it fits the SDK's schema.
transport.on("conversation.item.input_audio_transcription.completed", (event) => caller.heard.push(event.transcript));
transport.on("turn_done", ({ response }) => {
  for (const item of response.output) {
    if (item.type === "message") {
      caller.noteReply(item.id ?? "", item.status);
    }
  }
});

await session.connect({ apiKey: "unused" });
await caller.converse(
  (pcm) => session.sendAudio(pcm),
  (text) => {
    transport.sendMessage(text, {}, { triggerResponse: false });
    transport.requestResponse({ tool_choice: "required" });
  },
);
// The SDK truncates by itself, and then fetches the item anew for its history.
/** @type {any} */
const story = session.history.find((item) => caller.replies.has(item.itemId));
session.close();
console.log(JSON.stringify({ ...caller.report(), story_kept: story.content[0].transcript }));
