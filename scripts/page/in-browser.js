// The talk page in Chromium: node in-browser.js URL API_KEY QUESTION.wav
// The first test talks to the server. The others take only the page from it, and script the socket.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, type, watchedPage } from "./browser.js";

const [url, key, question] = process.argv.slice(2);
const browser = await launch(question);
after(() => browser.close());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const alert = (page, hasText) => page.getByRole("alert").filter({ hasText }).waitFor();
const audible = (page) => page.evaluate(() => window.audibleSeconds);

/** Polls from outside, since the page's policy forbids the eval that waitForFunction needs. */
async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 1800, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

async function enterKey(page, text) {
  await page.getByLabel("API key").fill(text);
  await page.keyboard.press("Enter");
}

/** `answer` gets a function that sends an event, and the socket, whenever the page asks for a response. */
async function scriptedPage(t, answer) {
  const { page, seen } = await watchedPage(browser);
  t.after(() => page.close());
  await page.route("**/client_secrets", (route) => route.fulfill({ json: { value: "ek_scripted" } }));
  await page.routeWebSocket(/realtime/, (socket) => {
    if (!answer) return socket.close();
    const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
    socket.onMessage((message) => {
      seen.sent.push(JSON.parse(message));
      if (seen.sent.at(-1).type === "response.create") answer(send, socket);
    });
    send("session.created", { session: { antiphon: { voices: ["ada", "john"] } } });
  });
  await page.goto(url);
  return { page, seen };
}

test("a spoken question is answered aloud, and a reply can be cut short", async (t) => {
  const { page, seen } = await watchedPage(browser, { permissions: ["microphone"] });
  t.after(() => page.close());
  await page.goto(url);
  await press(page, "Settings");
  await enterKey(page, "wrong");
  await page.getByText("That key was not accepted.").waitFor();
  await enterKey(page, key);
  await page.getByLabel("Instructions").waitFor();
  assert.ok((await page.getByLabel("Voice").getByRole("option").count()) > 1, "the server's voices are offered");
  await press(page, "Cancel");
  assert.deepEqual(
    seen.errors.splice(0).map((error) => /status of 401/.test(error)),
    [true, true],
  );

  await press(page, "Start talking");
  const [asked, reply] = [page.locator(".user .words").first(), page.locator(".assistant").first()];
  await reply.locator(".timing .span.audio").waitFor({ state: "attached" });
  await asked.filter({ hasText: /bear or a shark/i }).waitFor();
  assert.match(await reply.locator(".words").innerText(), /bear|shark/i);
  assert.match(await reply.locator("figcaption").innerText(), /^\d+ ms from your last word/);
  await page.getByText("Listening", { exact: true }).waitFor();
  await until(async () => (await audible(page)) > 0.3);

  const lastAudio = () => seen.sent.findLast((event) => event.audio).audio;
  await press(page, "Mute");
  await until(() => /^A+=*$/.test(lastAudio()));

  const before = await audible(page);
  await type(page, "Tell me a long story about the sea.");
  await until(async () => (await audible(page)) > before + 0.5);
  await page.keyboard.press("Escape");
  await page.locator(".assistant:last-child", { hasText: "Interrupted" }).locator("del:not(:empty)").waitFor();
  assert.ok(seen.sent.find((event) => event.type === "conversation.item.truncate").audio_end_ms >= 500);

  assert.deepEqual(
    seen.received.filter((event) => event.type === "error" && !event.error.code.includes("cancel")),
    [],
  );
  assert.deepEqual(seen.errors, []);
  assert.deepEqual([...seen.hosts], [new URL(url).host]);
});

test("markup from either side stays text, and a failed reply says why", async (t) => {
  const markup = `<img src=x onerror="document.title=1"><b>bold</b> &amp;`;
  const { page, seen } = await scriptedPage(t, (send) => {
    send("response.output_item.added", { item: { id: "reply" } });
    send("response.output_audio_transcript.delta", { item_id: "reply", delta: markup });
    const status_details = { error: { message: markup } };
    send("response.done", { response: { status: "failed", status_details, output: [{ id: "reply" }] } });
  });
  await type(page, markup);

  await page.getByText(`The reply failed: ${markup}.`).waitFor();
  assert.deepEqual(await page.locator(".words").allInnerTexts(), [markup, markup]);
  assert.equal(await page.locator("#messages :is(img, b)").count(), 0);
  assert.deepEqual(seen.errors, []);
});

test("a lost connection is explained, and the next has the settings and the history", async (t) => {
  const { page, seen } = await scriptedPage(t, (send, socket) => socket.close({ code: 1011 }));
  await press(page, "Settings");
  await page.getByLabel("Voice").selectOption("john");
  await page.getByLabel("Instructions").fill("Be brief.");
  await press(page, "Save");
  await type(page, "One");
  await alert(page, "The connection was lost.");

  seen.sent.length = 0;
  await type(page, "Two");
  await until(() => seen.sent.length === 4);
  const [{ session }, one, two] = seen.sent;
  assert.deepEqual(
    [session.audio.output.voice, session.instructions, one.item.content[0].text, two.item.content[0].text],
    ["john", "Be brief.", "One", "Two"],
  );
});

test("what stands in the way of a conversation is explained, and typed text is kept", async (t) => {
  const { page } = await scriptedPage(t, null);
  await type(page, "Hello");
  await alert(page, "refused the conversation");
  assert.equal(await page.getByRole("textbox", { name: "Message" }).inputValue(), "Hello");

  await page.route("**/client_secrets", (route) => route.abort());
  await press(page, "Send");
  await alert(page, "cannot be reached");

  await press(page, "Start talking");
  await alert(page, "The microphone is blocked");

  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotFoundError"));
  });
  await press(page, "Start talking");
  await alert(page, "No microphone was found");

  await page.evaluate(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  await press(page, "Start talking");
  await alert(page, "only over HTTPS or on localhost");
});
