// Uses the HTTP routes through the official client and its streaming helpers, and prints a report:
// node openai_client.js URL

import OpenAI, { BadRequestError, toFile } from "openai";
import { Stream } from "openai/streaming";

const QUESTION = "What is the capital of France?";
const client = new OpenAI({ baseURL: `${process.argv[2]}/v1`, apiKey: "unused", maxRetries: 0 });

async function speechFromEvents() {
  const response = await client.audio.speech.create({
    model: "gpt-4o-mini-tts",
    voice: "coral",
    input: QUESTION,
    response_format: "aac",
    stream_format: "sse",
  });
  const pieces = [];
  for await (const event of Stream.fromSSEResponse(response, new AbortController())) {
    if (event.type === "speech.audio.delta") {
      pieces.push(Buffer.from(event.audio, "base64"));
    }
  }
  return Buffer.concat(pieces);
}

/**
 * @param {File} mp3
 * @param {File} aac
 */
async function transcribe(mp3, aac) {
  const { transcriptions, translations } = client.audio;
  const verbose = await transcriptions.create({
    model: "whisper-1",
    file: mp3,
    response_format: "verbose_json",
    timestamp_granularities: ["word"],
  });
  let deltas = "";
  let done;
  for await (const event of await transcriptions.create({ model: "gpt-4o-transcribe", file: aac, stream: true })) {
    if (event.type === "transcript.text.delta") {
      deltas += event.delta;
    } else if (event.type === "transcript.text.done") {
      done = event.text;
    }
  }
  return {
    heard: verbose.text,
    language: verbose.language,
    word_starts: verbose.words?.map((word) => word.start),
    heard_in_deltas: deltas,
    heard_when_done: done,
    subtitles: await translations.create({ model: "whisper-1", file: mp3, response_format: "srt" }),
  };
}

/** @param {Buffer} mp3 */
async function chat(mp3) {
  /** @type {OpenAI.ChatCompletionMessageParam[]} */
  const messages = [
    { role: "user", content: [{ type: "input_audio", input_audio: { data: mp3.toString("base64"), format: "mp3" } }] },
  ];
  const request = { model: "gpt-audio", messages, temperature: 0, max_completion_tokens: 12 };
  const { audio: spoken } = await client.chat.completions
    .stream({ ...request, modalities: ["text", "audio"], audio: { voice: "alloy", format: "pcm16" } })
    .finalMessage();

  messages.push({ role: "assistant", audio: { id: spoken?.id ?? "" } }, { role: "user", content: "Say that again." });
  let deltas = "";
  const { choices, usage } = await client.chat.completions
    .stream({ ...request, logprobs: true, stream_options: { include_usage: true } })
    .on("content.delta", (event) => (deltas += event.delta))
    .finalChatCompletion();
  return {
    spoken_reply: spoken?.transcript,
    spoken_bytes: Buffer.from(spoken?.data ?? "", "base64").length,
    written_reply: choices[0].message.content,
    written_in_deltas: deltas,
    written_in_tokens: choices[0].logprobs?.content?.map((token) => token.token).join(""),
    completion_tokens: usage?.completion_tokens,
  };
}

async function refusal() {
  const error = await client.audio.speech.create({ model: "tts-1", voice: "nobody", input: QUESTION }).catch((e) => e);
  return error instanceof BadRequestError ? { refused_param: error.param, refused_code: error.code } : {};
}

const models = (await client.models.list()).data.map((model) => model.id);
const speech = await client.audio.speech.create({ model: "tts-1", voice: "alloy", input: QUESTION });
const mp3 = Buffer.from(await speech.arrayBuffer());
const report = {
  models,
  retrieved: (await client.models.retrieve(models[0])).id,
  ...(await transcribe(await toFile(mp3, "question.mp3"), await toFile(await speechFromEvents(), "question.aac"))),
  ...(await chat(mp3)),
  ...(await refusal()),
};
console.log(JSON.stringify(report));
