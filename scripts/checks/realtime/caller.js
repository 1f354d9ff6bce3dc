// The user's side of a conversation, whatever the client. caller.py is the same for Python.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const scenario = JSON.parse(readFileSync(new URL("scenario.json", import.meta.url), "utf8"));
export const RATE = 24_000;
const BYTES_PER_MS = 48;
const CHUNK_MS = 20;
const PATIENCE_MS = 120_000;

/** Speaks into a microphone, and keeps what the client tells of the conversation. */
export class Caller {
  /** @type {string[]} */
  heard = [];
  /** @type {Map<string, {status: string, transcript: string, audio_ms: number}>} */
  replies = new Map();
  /** @type {unknown[]} */
  calls = [];
  /** @type {string[]} */
  errors = [];
  /** Of the reply under way. */
  audioMs = 0;
  words = "";
  #unspoken = Buffer.alloc(0);
  #over = false;

  /** @param {string} url */
  constructor(url) {
    this.url = url;
  }

  /** @param {number} bytes */
  noteAudio(bytes) {
    this.audioMs += bytes / BYTES_PER_MS;
  }

  /**
   * A spoken item has ended.
   * @param {string} itemId
   * @param {string} status
   */
  noteReply(itemId, status) {
    this.replies.set(itemId, { status, transcript: this.words, audio_ms: Math.floor(this.audioMs) });
    this.audioMs = 0;
    this.words = "";
  }

  /** @param {unknown} args */
  async getWeather(args) {
    this.calls.push(args);
    return scenario.tool_result;
  }

  /**
   * Asks for a story, interrupts it with a question, and then types one that must be answered by the tool.
   * @param {(pcm: ArrayBuffer) => void} sendAudio
   * @param {(text: string) => unknown} typeForACall
   */
  async converse(sendAudio, typeForACall) {
    const first = await this.#record(scenario.first_question);
    const second = await this.#record(scenario.second_question);
    const microphone = this.#microphone(sendAudio);
    this.#unspoken = first;
    await this.#until(() => this.audioMs >= 1000);
    this.#unspoken = Buffer.concat([Buffer.alloc(1000 * BYTES_PER_MS), second]);
    await this.#until(() => this.replies.size >= 2 && this.heard.length >= 2);
    await typeForACall(scenario.typed_question);
    await this.#until(() => this.replies.size >= 3);
    this.#over = true;
    await microphone;
  }

  report() {
    return { heard: this.heard, replies: [...this.replies.values()], calls: this.calls, errors: this.errors };
  }

  /** @param {() => boolean} condition */
  async #until(condition) {
    for (const deadline = performance.now() + PATIENCE_MS; !condition(); await sleep(CHUNK_MS)) {
      if (this.errors.length > 0 || performance.now() > deadline) {
        throw new Error(`the conversation stopped at ${JSON.stringify(this.report())}`);
      }
    }
  }

  /** @param {string} input */
  async #record(input) {
    const response = await fetch(`${this.url}/v1/audio/speech`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ input, response_format: "pcm", seed: 1 }),
    });
    if (!response.ok) {
      throw new Error(await response.text());
    }
    return Buffer.from(await response.arrayBuffer());
  }

  /**
   * Sends what is said, and otherwise silence, in real time.
   * @param {(pcm: ArrayBuffer) => void} send
   */
  async #microphone(send) {
    for (let due = performance.now(); !this.#over; due += CHUNK_MS) {
      await sleep(Math.max(0, due - performance.now()));
      const chunk = new Uint8Array(CHUNK_MS * BYTES_PER_MS);
      this.#unspoken = this.#unspoken.subarray(this.#unspoken.copy(chunk));
      send(chunk.buffer);
    }
  }
}
