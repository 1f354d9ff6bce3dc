// Paths are from the top of the checkout, where ./antiphon test runs ESLint.

import js from "@eslint/js";
import globals from "globals";

const page = "gateway/src/main/resources/talk";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["scripts/**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  // These also hold functions that are sent to the browser.
  { files: ["scripts/page/*.js"], languageOptions: { globals: globals.browser } },
  { files: [`${page}/*.js`], ignores: ["**/*-worklet.js"], languageOptions: { globals: globals.browser } },
  { files: [`${page}/*-worklet.js`], languageOptions: { globals: globals.audioWorklet } },
];
