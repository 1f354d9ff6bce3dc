import { element } from "./dom.js";
import { timeline } from "./timeline.js";

/** @import { Span, Timings } from "./timeline.js" */

/**
 * Draws where the time before a reply went. Null for a reply that made no sound.
 * @param {Timings} timings
 * @param {boolean} earlyStart
 */
export function timingBar(timings, earlyStart) {
  const spans = timeline(timings, earlyStart);
  if (!spans) return null;
  const { total, silence, work } = spans;
  // Whole seconds, so that most turns share a scale and can be compared by eye.
  const seconds = Math.max(1, Math.ceil(total / 1000));
  const share = (/** @type {number} */ ms) => `${ms / (10 * seconds)}%`;

  const lane = (/** @type {string} */ name, /** @type {Span[]} */ members) => {
    const blocks = members.map(({ kind, from, to }) => {
      const block = element("span", `span ${kind}`);
      Object.assign(block.style, { left: share(from), width: share(to - from) });
      return block;
    });
    return element("div", `lane ${name}`, ...blocks);
  };
  const mark = element("span", "mark");
  mark.style.left = share(total);
  const chart = element(
    "div",
    "chart",
    element(
      "div",
      "lanes",
      ...(silence ? [lane("waiting", [silence])] : []),
      lane(earlyStart ? "early" : "work", work),
      mark,
    ),
    element("span", "scale", `${seconds} s`),
  );
  chart.setAttribute("aria-hidden", "true");

  const caption = element(
    "figcaption",
    "",
    element("strong", "", `${Math.round(total)} ms`),
    silence ? " from your last word to the first sound" : " to the first sound",
    earlyStart ? ". Work began during the silence." : ".",
  );
  const moments = (silence ? [silence, ...work] : work).map(({ kind, label, to }) =>
    element(
      "li",
      kind,
      element("span", "", label),
      ` ${kind === "silence" ? "to" : "at"} `,
      element("b", "", String(Math.round(to))),
    ),
  );
  const figure = element("figure", "timing", caption, chart, element("ul", "moments", ...moments));
  figure.setAttribute("aria-live", "off");
  return figure;
}
