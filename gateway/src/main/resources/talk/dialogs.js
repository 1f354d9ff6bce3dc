import { byId } from "./dom.js";

/** @import { Settings } from "./conversation.js" */

const voice = byId("voice", HTMLSelectElement);
const instructions = byId("instructions", HTMLTextAreaElement);

/** @param {string[]} names */
export function offerVoices(names) {
  const chosen = voice.value;
  voice.length = 1;
  voice.append(...names.map((name) => new Option(name, name, false, name === chosen)));
}

/**
 * Resolves to null if the user cancels.
 * @param {Settings} current
 * @returns {Promise<Settings | null>}
 */
export async function askForSettings(current) {
  voice.value = current.voice;
  instructions.value = current.instructions;
  return (await ask("settings")) ? { voice: voice.value, instructions: instructions.value.trim() } : null;
}

/**
 * Resolves to null if the user cancels.
 * @param {string} reason
 */
export async function askForKey(reason) {
  const field = byId("key", HTMLInputElement);
  byId("key-reason", HTMLElement).textContent = reason;
  const key = (await ask("key-dialog")) ? field.value.trim() : null;
  field.value = "";
  return key;
}

/**
 * @param {string} id
 * @returns {Promise<boolean>}
 */
function ask(id) {
  const dialog = byId(id, HTMLDialogElement);
  // Were Cancel a submit button too, Enter would press it, since it comes first.
  byId(`${id}-cancel`, HTMLButtonElement).onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "ok")));
}
