// Connects the page's controls to the microphone and the conversation.

import { askForSettings } from "./dialogs.js";
import { byId, setText } from "./dom.js";
import { Meter } from "./meter.js";
import { openMicrophone } from "./microphone.js";
import { RATE } from "./pcm.js";
import { Player } from "./player.js";
import { Session } from "./session.js";
import { Transcript } from "./transcript.js";

const ACTIVITIES = { hearing: "Hearing you", thinking: "Thinking", speaking: "Speaking", idle: "" };

const button = (/** @type {string} */ id) => byId(id, HTMLButtonElement);
const notice = byId("notice", HTMLElement);
const textBox = byId("text", HTMLInputElement);
const meter = new Meter(byId("meter", HTMLElement));
const transcript = new Transcript(byId("messages", HTMLElement), byId("scroller", HTMLElement));
const player = new Player(new AudioContext({ sampleRate: RATE }));
const session = new Session(player);
const { conversation } = session;

/** @type {import("./microphone.js").Microphone | null} */
let microphone = null;
let starting = false;
let muted = false;

function render() {
  const { activity, messages } = conversation;
  const resting = microphone ? (muted ? "Muted" : "Listening") : starting ? "Starting" : "Microphone off";
  setText(byId("status", HTMLElement), session.isOpening ? "Connecting" : ACTIVITIES[activity] || resting);
  setText(byId("talk-label", HTMLElement), microphone ? "End" : "Start talking");
  Object.assign(document.body.dataset, { activity, microphone: microphone ? (muted ? "muted" : "on") : "off" });
  button("mute").hidden = !microphone;
  button("mute").setAttribute("aria-pressed", String(muted));
  button("stop").hidden = activity !== "speaking" && activity !== "thinking";
  button("clear").hidden = messages.length === 0;
  byId("welcome", HTMLElement).hidden = messages.length > 0;
  transcript.show(messages);
}

/**
 * Does what the user asked for, and says why if it fails.
 * @param {() => void | Promise<void>} action
 */
async function attempt(action) {
  player.unlock();
  notice.textContent = "";
  try {
    const finished = action();
    render();
    await finished;
  } catch (error) {
    notice.textContent = /** @type {Error} */ (error).message;
  }
  render();
}

async function startTalking() {
  if (starting) return;
  starting = true;
  try {
    microphone = await openMicrophone(
      (samples) => {
        meter.add(samples);
        conversation.hear(samples);
      },
      () => hangUp("The microphone was disconnected."),
    );
    const opened = session.open();
    render();
    await opened;
  } catch (error) {
    closeMicrophone();
    throw error;
  } finally {
    starting = false;
  }
}

function closeMicrophone() {
  microphone?.close();
  microphone = null;
  muted = false;
}

function hangUp(explanation = "") {
  closeMicrophone();
  session.close();
  notice.textContent = explanation;
}

/** A session's voice is fixed once it has spoken, so a change takes a new one. */
async function restart() {
  session.close();
  if (!microphone) return;
  await session.open().catch((error) => hangUp(error.message));
}

/** The text stays in its box until there is a connection to take it. */
async function sendText() {
  if (!textBox.value.trim()) return;
  await session.open();
  const text = textBox.value.trim();
  textBox.value = "";
  if (text) conversation.type(text);
  transcript.scrollToEnd();
}

async function changeSettings() {
  // Only a session tells which voices there are.
  await session.open();
  render();
  const settings = await askForSettings(session.settings);
  if (!settings) return;
  session.settings = settings;
  await restart();
}

conversation.onChange = render;
conversation.onProblem = (explanation) => (notice.textContent = explanation);
session.onLost = (explanation) => hangUp(`${explanation} Talk or type to carry on where you left off.`);

button("talk").onclick = () => attempt(microphone ? hangUp : startTalking);
button("mute").onclick = () => attempt(() => microphone?.mute((muted = !muted)));
button("open-settings").onclick = () => attempt(changeSettings);
button("stop").onclick = () => {
  conversation.interrupt();
  button("talk").focus();
};
button("clear").onclick = () =>
  attempt(() => {
    conversation.interrupt();
    conversation.messages = [];
    button("talk").focus();
    return restart();
  });
byId("composer", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  void attempt(sendText);
};
for (const example of byId("examples", HTMLElement).querySelectorAll("button")) {
  example.onclick = () => {
    textBox.value = example.innerText;
    button("talk").focus();
    void attempt(sendText);
  };
}
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !document.querySelector("dialog[open]")) conversation.interrupt();
});
render();
