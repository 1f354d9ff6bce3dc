import { element, setText } from "./dom.js";
import { timingBar } from "./timing-bar.js";

/** @import { Message } from "./conversation.js" */

/** How near the end, in pixels, a reader must be for new text to scroll the page. */
const FOLLOWING = 80;

/** Shows a conversation's messages. */
export class Transcript {
  #list;
  #scroller;
  #following = true;
  /** @type {Map<Message, Row>} */
  #rows = new Map();

  /**
   * @param {HTMLElement} list
   * @param {HTMLElement} scroller
   */
  constructor(list, scroller) {
    this.#list = list;
    this.#scroller = scroller;
    scroller.onscroll = () => {
      this.#following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < FOLLOWING;
    };
    // A notice or a phone's keyboard takes room from the page.
    new ResizeObserver(() => this.#follow()).observe(scroller);
  }

  /** @param {Message[]} messages */
  show(messages) {
    for (const [message, row] of this.#rows) {
      if (!messages.includes(message)) {
        row.node.remove();
        this.#rows.delete(message);
      }
    }
    messages.forEach((message, index) => {
      const row = this.#rows.get(message) ?? new Row(message.role);
      this.#rows.set(message, row);
      row.show(message);
      const inPlace = this.#list.children.item(index);
      if (inPlace !== row.node) this.#list.insertBefore(row.node, inPlace);
    });
    this.#follow();
  }

  scrollToEnd() {
    this.#following = true;
    this.#follow();
  }

  #follow() {
    if (this.#following && this.#rows.size > 0) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }
}

class Row {
  #said = element("span", "said");
  #unsaid = element("del", "");
  #note = element("p", "note");
  /** @type {HTMLElement | null} */
  #bar = null;

  /** @param {Message["role"]} role */
  constructor(role) {
    const words = element("p", "words", this.#said, this.#unsaid);
    words.dir = "auto";
    this.node = element(
      "li",
      role,
      element("span", "speaker", role === "user" ? "You" : "Antiphon"),
      words,
      this.#note,
    );
  }

  /** @param {Message} message */
  show({ text, state, heard, problem, timings, earlyStart }) {
    const whole = text.trim();
    const kept = heard?.trim() ?? whole;
    const unsaid = whole.startsWith(kept) ? whole.slice(kept.length).trimStart() : "";
    setText(this.#said, whole.slice(0, whole.length - unsaid.length));
    setText(this.#unsaid, unsaid);
    setText(this.#note, problem ?? (state === "cut" ? "Interrupted" : ""));
    if (this.node.dataset.state !== state) {
      this.node.dataset.state = state;
      // A screen reader then reads a message once, not word by word.
      this.node.setAttribute("aria-busy", String(state === "open"));
    }
    if (timings && !this.#bar) {
      this.#bar = timingBar(timings, earlyStart ?? false);
      if (this.#bar) this.node.append(this.#bar);
    }
  }
}
