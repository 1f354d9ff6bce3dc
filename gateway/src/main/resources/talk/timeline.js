// Turns the moments that the server reports into spans of time.

/**
 * Each is in ms from the end of the user's speech, or from a typed message. Null where it did not happen.
 * @typedef {object} Timings
 * @property {number | null} speech_end_to_first_audio_ms
 * @property {number | null} silence_ms
 * @property {number | null} transcribe_ms
 * @property {number | null} first_token_ms
 * @property {number | null} first_phrase_ms
 * @property {number | null} first_audio_ms
 */

/** @typedef {{ kind: string, label: string, from: number, to: number }} Span */

/** @type {[keyof Timings, string, string][]} */
const STEPS = [
  ["transcribe_ms", "transcript", "Transcript"],
  ["first_token_ms", "token", "First token"],
  ["first_phrase_ms", "phrase", "First phrase"],
  ["first_audio_ms", "audio", "Audio"],
];

/**
 * The silence and the work are kept apart because they can overlap, and then they do not add up to the total.
 * Null for a reply that made no sound.
 * @param {Timings} timings
 * @param {boolean} earlyStart
 * @returns {{ total: number, silence: Span | null, work: Span[] } | null}
 */
export function timeline(timings, earlyStart) {
  const total = timings.speech_end_to_first_audio_ms ?? timings.first_audio_ms;
  if (total === null) return null;
  const silence = timings.silence_ms ? { kind: "silence", label: "Silence", from: 0, to: timings.silence_ms } : null;
  const work = [];
  let from = earlyStart ? 0 : (silence?.to ?? 0);
  for (const [key, kind, label] of STEPS) {
    const to = timings[key];
    if (to === null) continue;
    work.push({ kind, label, from: Math.min(from, to), to });
    from = Math.max(from, to);
  }
  return { total, silence, work };
}
