// A report's scripts are joined into one module, so each names what it takes from the others in `global`.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
