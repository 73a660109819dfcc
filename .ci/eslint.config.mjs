// A page's scripts are joined into one module, so each names what it takes from the others in `global`.
import js from "@eslint/js";
import globals from "globals";

export default [js.configs.recommended, { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error" } }];
