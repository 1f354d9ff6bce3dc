// Opens the Realtime socket. Every failure is an error whose message is a sentence for the user.

/** @typedef {{ type: string, [field: string]: any }} RealtimeEvent */
/** @typedef {{ send: (event: RealtimeEvent) => void, close: () => void }} Connection */

const PATIENCE_MS = 15_000;
/** About a minute of the microphone's audio. */
const MAX_UNSENT_BYTES = 4 << 20;
const SERVICE_RESTART = 1012;

/** The server wants an API key, and got none or a wrong one. */
export class KeyNeeded extends Error {}

/**
 * Resolves once the server has sent its first event.
 * @param {string} key may be empty
 * @param {(event: RealtimeEvent) => void} onEvent
 * @param {(explanation: string) => void} onLost not called after `close`
 * @returns {Promise<Connection>}
 */
export async function connect(key, onEvent, onLost) {
  const url = new URL("v1/realtime", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, ["realtime", `openai-insecure-api-key.${await fetchSecret(key)}`]);
  socket.onmessage = (message) => onEvent(JSON.parse(message.data));
  const close = () => {
    socket.onmessage = socket.onclose = null;
    socket.close(1000);
  };

  const greeted = await new Promise((resolve) => {
    socket.addEventListener("message", () => resolve(true), { once: true });
    socket.onclose = () => resolve(false);
    setTimeout(resolve, PATIENCE_MS, false);
  });
  if (!greeted) {
    close();
    throw new Error(await explainRefusal());
  }
  socket.onclose = ({ code, reason }) =>
    onLost(
      code === SERVICE_RESTART
        ? "The server is restarting."
        : reason
          ? `The server closed the connection: ${reason}.`
          : "The connection was lost.",
    );
  return {
    close,
    send(event) {
      if (socket.bufferedAmount > MAX_UNSENT_BYTES) {
        close();
        onLost("The connection is too slow to carry your voice.");
      } else if (socket.readyState === WebSocket.OPEN) {
        socket.send(JSON.stringify(event));
      }
    },
  };
}

/**
 * A browser cannot put a key in a socket's headers, nor see why one was refused, so the key buys a secret over HTTP.
 * @param {string} key
 * @returns {Promise<string>}
 */
async function fetchSecret(key) {
  const response = await request("v1/realtime/client_secrets", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: "{}",
  });
  if (response.status === 401) {
    throw new KeyNeeded(key ? "That key was not accepted." : "This server needs its API key.");
  }
  const body = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw new Error(`The server refused the conversation: ${body.error?.message ?? `status ${response.status}`}.`);
  }
  return body.value;
}

async function explainRefusal() {
  const health = await (await request("health")).json().catch(() => ({}));
  return health.waiting_for?.length
    ? `The server is not ready: it is waiting for ${health.waiting_for.join(", ")}.`
    : "The server refused the conversation. It may be full, or a proxy may be blocking WebSockets.";
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  try {
    return await fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch (cause) {
    throw new Error("The server cannot be reached. Check that it is running, and try again.", { cause });
  }
}
