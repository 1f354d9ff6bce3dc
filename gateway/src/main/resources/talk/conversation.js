import { decode, encode, RATE } from "./pcm.js";

/** @import { RealtimeEvent } from "./connection.js" */
/** @import { Player } from "./player.js" */
/** @import { Timings } from "./timeline.js" */

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {"user" | "assistant"} role
 * @property {string} text
 * @property {"open" | "done" | "cut" | "failed"} state
 * @property {string} [heard] of a cut or failed reply, the words that the server kept
 * @property {string} [problem] why it failed
 * @property {Timings} [timings]
 * @property {boolean} [earlyStart]
 */

/** @typedef {{ voice: string, instructions: string }} Settings */

/** One conversation's side of the protocol, which may outlast several connections. It knows nothing of the DOM. */
export class Conversation {
  /** @type {Message[]} In the server's order. */
  messages = [];
  /** Called after any change to the messages or the activity. */
  onChange = () => {};
  /** @type {(explanation: string) => void} */
  onProblem = () => {};

  #player;
  #send;
  #userSpeaking = false;
  #responding = false;
  #typed = 0;

  /**
   * @param {Player} player
   * @param {(event: RealtimeEvent) => void} send
   */
  constructor(player, send) {
    this.#player = player;
    this.#send = send;
    player.onIdle = () => this.onChange();
  }

  get activity() {
    if (this.#userSpeaking) return "hearing";
    if (this.#player.pending.size > 0) return "speaking";
    return this.#responding ? "thinking" : "idle";
  }

  /**
   * Sets up a new session, and tells it what has been said so far.
   * @param {Settings} settings
   */
  begin({ voice, instructions }) {
    const format = { type: "audio/pcm", rate: RATE };
    const audio = {
      input: { format, transcription: { model: "whisper-1" }, turn_detection: { type: "server_vad" } },
      output: { format, ...(voice && { voice }) },
    };
    this.#send({ type: "session.update", session: { type: "realtime", audio, ...(instructions && { instructions }) } });
    this.messages.forEach((message) => this.#tell(message));
  }

  /** The session is over, so nothing that is open will be finished. */
  end() {
    this.interrupt();
    this.#userSpeaking = this.#responding = false;
    this.messages = this.messages.filter((message) => message.text || message.problem);
    this.messages.filter((message) => message.state === "open").forEach((message) => (message.state = "done"));
    this.onChange();
  }

  /** @param {Float32Array} samples */
  hear(samples) {
    this.#send({ type: "input_audio_buffer.append", audio: encode(samples) });
  }

  /** @param {string} text */
  type(text) {
    this.interrupt();
    this.#tell(this.#add({ id: `typed_${++this.#typed}`, role: "user", text, state: "done" }));
    this.#send({ type: "response.create" });
    this.#responding = true;
    this.onChange();
  }

  /** Stops the reply, as speaking over it would. */
  interrupt() {
    if (this.#responding) this.#send({ type: "response.cancel" });
    this.#cutReplies();
    this.onChange();
  }

  /** @param {RealtimeEvent} event */
  receive(event) {
    const message = this.#find(event.item_id ?? event.item?.id);
    switch (event.type) {
      case "input_audio_buffer.speech_started":
        this.#userSpeaking = true;
        this.#cutReplies();
        if (!message) this.#add({ id: event.item_id, role: "user", text: "", state: "open" });
        break;
      case "input_audio_buffer.speech_stopped":
        this.#userSpeaking = false;
        break;
      case "conversation.item.added":
        if (message) this.#moveAfter(message, this.#find(event.previous_item_id));
        break;
      case "conversation.item.input_audio_transcription.delta":
      case "response.output_audio_transcript.delta":
        if (message?.state === "open") message.text += event.delta;
        break;
      case "conversation.item.input_audio_transcription.completed":
        if (message) this.#settle(message, { text: event.transcript.trim(), state: "done" });
        break;
      case "conversation.item.input_audio_transcription.failed":
        if (message) this.#fail(message, "This could not be transcribed", event.error);
        break;
      case "response.created":
        this.#responding = true;
        break;
      case "response.output_item.added":
        this.#add({ id: event.item.id, role: "assistant", text: "", state: "open" });
        break;
      case "response.output_audio.delta":
        if (message?.state === "open") this.#player.play(message.id, decode(event.delta));
        break;
      case "response.done":
        this.#finish(event.response);
        break;
      case "conversation.item.truncated":
        this.#send({ type: "conversation.item.retrieve", item_id: event.item_id });
        break;
      case "conversation.item.retrieved":
        if (message) message.heard = event.item.content[0]?.transcript ?? "";
        break;
      case "error":
        // A reply may end while the request to cancel it is on its way.
        if (event.error.code === "response_cancel_not_active") return;
        this.onProblem(explain("The server reported a problem", event.error));
        break;
      default:
        return;
    }
    this.onChange();
  }

  /** A reply is cut if it is still being made or still being played. */
  #cutReplies() {
    const playing = this.#player.pending;
    this.#player.stop();
    for (const message of this.messages) {
      if (message.role === "assistant" && (message.state === "open" || playing.has(message.id))) {
        this.#settle(message, { state: "cut", heard: undefined });
        const played = this.#player.playedMs(message.id);
        this.#send({ type: "conversation.item.truncate", item_id: message.id, content_index: 0, audio_end_ms: played });
      }
    }
  }

  /** @param {Record<string, any>} response */
  #finish({ id, status, status_details: details, output, antiphon }) {
    this.#responding = false;
    const reply = this.#find(output[0]?.id);
    if (reply) Object.assign(reply, { timings: antiphon?.timings, earlyStart: antiphon?.early_start });
    if (status === "failed") {
      if (reply?.state === "open") reply.heard = output[0].content?.[0]?.transcript ?? "";
      this.#fail(
        reply ?? this.#add({ id, role: "assistant", text: "", state: "open" }),
        "The reply failed",
        details.error,
      );
    } else if (reply?.state === "open" && status === "cancelled") {
      this.#cutReplies();
    } else if (reply?.state === "open") {
      this.#settle(reply, { state: "done" });
    }
  }

  /**
   * Puts a message in the server's history. Of a cut or failed reply, only words known to have been heard go there.
   * @param {Message} message
   */
  #tell({ id, role, text, state, heard }) {
    const part = { type: role === "user" ? "input_text" : "output_text", text: state === "done" ? text : heard };
    if (part.text)
      this.#send({ type: "conversation.item.create", item: { id, type: "message", role, content: [part] } });
  }

  /**
   * @param {Message} message
   * @param {string} what
   * @param {{ message?: string }} [error]
   */
  #fail(message, what, error) {
    this.#settle(message, { state: "failed", problem: explain(what, error) });
  }

  /**
   * A message that ends with nothing to show, such as a cough, is dropped.
   * @param {Message} message
   * @param {Partial<Message>} ending
   */
  #settle(message, ending) {
    Object.assign(message, ending);
    if (!message.text && !message.problem) this.messages = this.messages.filter((other) => other !== message);
  }

  /**
   * Never moves it back, since that would pass messages that the server does not have, such as a failed reply.
   * @param {Message} message
   * @param {Message | undefined} previous
   */
  #moveAfter(message, previous) {
    if (!previous || this.messages.indexOf(previous) < this.messages.indexOf(message)) return;
    this.messages.splice(this.messages.indexOf(message), 1);
    this.messages.splice(this.messages.indexOf(previous) + 1, 0, message);
  }

  /** @param {Message} message */
  #add(message) {
    this.messages.push(message);
    return message;
  }

  /** @param {string | undefined} id */
  #find(id) {
    return this.messages.findLast((message) => message.id === id);
  }
}

/**
 * @param {string} what
 * @param {{ message?: string }} [error]
 */
function explain(what, error) {
  return error?.message ? `${what}: ${error.message.replace(/\.$/, "")}.` : `${what}.`;
}
