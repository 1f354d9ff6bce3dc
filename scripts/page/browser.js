import { chromium } from "playwright-core";

const NO_BACKGROUND_TRAFFIC = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** A headless Chromium whose microphone plays a WAV file once. */
export function launch(microphone) {
  return chromium.launch({
    executablePath: process.env.ANTIPHON_TEST_CHROMIUM,
    args: [
      ...NO_BACKGROUND_TRAFFIC,
      "--disable-gpu",
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-audio-capture=${microphone}%noloop`,
    ],
  });
}

/** A page that is not yet loaded, with a record of its errors, its requests, its events and the audio that it played. */
export async function watchedPage(browser, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  const seen = { errors: [], hosts: new Set(), sent: [], received: [] };
  page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
  page.on("pageerror", (error) => seen.errors.push(String(error)));
  page.on("request", (request) => seen.hosts.add(new URL(request.url()).host));
  page.on("websocket", (socket) => {
    seen.hosts.add(new URL(socket.url()).host);
    socket.on("framesent", ({ payload }) => seen.sent.push(JSON.parse(payload)));
    socket.on("framereceived", ({ payload }) => seen.received.push(JSON.parse(payload)));
  });
  await page.addInitScript(() => {
    window.audibleSeconds = 0;
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      const { buffer, context } = this;
      this.addEventListener("ended", () => {
        const loud = buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.02);
        if (loud) window.audibleSeconds += Math.max(0, Math.min(buffer.duration, context.currentTime - when));
      });
      start.call(this, when);
    };
  });
  return { page, seen };
}

export async function type(page, text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}
