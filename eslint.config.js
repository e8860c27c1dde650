import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];
const message = "Names and values from scripts must stay text: use app/dom.js.";

export default [
  { ignores: ["web/vendor/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, dagre: "readonly", uPlot: "readonly" } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message }))],
    },
  },
  { files: ["tests/web/**"], languageOptions: { globals: globals.node } },
];
