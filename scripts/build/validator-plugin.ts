import { Ajv, type Options } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { type Plugin, runnerImport } from "vite";

const MODES: Record<string, Options> = {
  validator: { allErrors: true },
  // State files need only a yes or no, for which the code is smaller.
  guard: { messages: false },
};

/**
 * Turns `import validate from "./some-schema.ts?validator"` into ajv's compiled code for that
 * module's `schema` export, so that neither ajv nor the schema is loaded when Plugseal starts.
 */
export function validatorPlugin(): Plugin {
  return {
    name: "plugseal-validator",
    enforce: "pre",
    async load(id: string): Promise<string | undefined> {
      const [path = "", query = ""] = id.split("?");
      const mode = MODES[query];
      if (mode === undefined) {
        return undefined;
      }
      const { module, dependencies } = await runnerImport<{ schema: object }>(path);
      for (const file of [path, ...dependencies]) {
        this.addWatchFile(file);
      }
      const ajv = new Ajv({ ...mode, code: { source: true, esm: true } });
      // Under `not`, ajv describes no error, and describing them is most of its code.
      const schema = query === "guard" ? { not: { not: module.schema } } : module.schema;
      return standalone.default(ajv, ajv.compile(schema));
    },
  };
}
