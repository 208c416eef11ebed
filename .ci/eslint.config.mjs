import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["report/src/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["report/src/**"], languageOptions: { globals: globals.node } },
];
