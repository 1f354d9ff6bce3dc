import { RATE } from "./pcm.js";

/**
 * @typedef {object} Microphone
 * @property {(muted: boolean) => void} mute A muted microphone gives silence, so a turn in progress still ends.
 * @property {() => void} close
 */

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  NotAllowedError: "The microphone is blocked. Allow it in this site's settings, or type instead.",
  NotFoundError: "No microphone was found. Connect one, or type instead.",
  NotReadableError: "The microphone could not be started, perhaps because another program is using it.",
};

/**
 * Rejects with a sentence for the user.
 * @param {(samples: Float32Array) => void} onAudio gets 24 kHz samples
 * @param {() => void} onLost
 * @returns {Promise<Microphone>}
 */
export async function openMicrophone(onAudio, onLost) {
  if (!isSecureContext) {
    throw new Error("Browsers allow a microphone only over HTTPS or on localhost. You can still type.");
  }
  // At the device's own rate, since Firefox connects a microphone to no other. The worklet resamples.
  const context = new AudioContext();
  /** @type {MediaStreamTrack[]} */
  let tracks = [];
  const close = () => {
    tracks.forEach((track) => track.stop());
    void context.close();
  };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      // The other two are made for human ears, and reshape the speech that the recogniser needs.
      audio: { channelCount: 1, echoCancellation: true, noiseSuppression: false, autoGainControl: false },
    });
    tracks = stream.getTracks();
    tracks.forEach((track) => track.addEventListener("ended", onLost));
    await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    const capture = new AudioWorkletNode(context, "capture", {
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: { rate: RATE },
    });
    capture.port.onmessage = (message) => onAudio(message.data);
    // Its output is silent, but a node that leads nowhere need not be run.
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
    return {
      mute: (muted) => tracks.forEach((track) => (track.enabled = !muted)),
      close: () => {
        capture.port.onmessage = null;
        close();
      },
    };
  } catch (cause) {
    close();
    const { name, message } = /** @type {Error} */ (cause);
    throw new Error(EXPLANATIONS[name] ?? `The microphone could not be started: ${message}`, { cause });
  }
}
