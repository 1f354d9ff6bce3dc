import { connect, KeyNeeded } from "./connection.js";
import { Conversation } from "./conversation.js";
import { askForKey, offerVoices } from "./dialogs.js";

/** @import { Connection, RealtimeEvent } from "./connection.js" */
/** @import { Settings } from "./conversation.js" */
/** @import { Player } from "./player.js" */

/** Gives a conversation a connection when it needs one. An unused page holds none of the server's places. */
export class Session {
  /** @type {Settings} Read when a connection opens. */
  settings = { voice: "", instructions: "" };
  /** @type {(explanation: string) => void} */
  onLost = () => {};

  /** Kept in memory only. */
  #key = "";
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Promise<void> | null} */
  #opening = null;

  /** @param {Player} player */
  constructor(player) {
    this.conversation = new Conversation(player, (event) => this.#connection?.send(event));
  }

  get isOpening() {
    return this.#opening !== null;
  }

  /** Rejects with a sentence for the user. */
  async open() {
    if (this.#connection) return;
    this.#opening ??= this.#connect().finally(() => (this.#opening = null));
    await this.#opening;
  }

  close() {
    this.conversation.end();
    this.#connection?.close();
    this.#connection = null;
  }

  async #connect() {
    while (!this.#connection) {
      try {
        this.#connection = await connect(
          this.#key,
          (event) => this.#receive(event),
          (explanation) => this.#lose(explanation),
        );
      } catch (error) {
        const key = error instanceof KeyNeeded ? await askForKey(error.message) : null;
        if (key === null) throw error;
        this.#key = key;
      }
    }
    this.conversation.begin(this.settings);
  }

  /** @param {RealtimeEvent} event */
  #receive(event) {
    if (event.type === "session.created") offerVoices(event.session.antiphon?.voices ?? []);
    this.conversation.receive(event);
  }

  /** @param {string} explanation */
  #lose(explanation) {
    this.#connection = null;
    this.conversation.end();
    this.onLost(explanation);
  }
}
