import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { type Plugin, runnerImport } from "vite";

const SUFFIX = "?validator";

/**
 * Turns `import validate from "./some-schema.ts?validator"` into ajv's compiled code for that
 * module's `schema` export, so that neither ajv nor the schema is loaded when Plugseal starts.
 */
export function validatorPlugin(): Plugin {
  return {
    name: "plugseal-validator",
    enforce: "pre",
    async load(id: string): Promise<string | undefined> {
      if (!id.endsWith(SUFFIX)) {
        return undefined;
      }
      const path = id.slice(0, -SUFFIX.length);
      const { module, dependencies } = await runnerImport<{ schema: object }>(path);
      for (const file of [path, ...dependencies]) {
        this.addWatchFile(file);
      }
      const ajv = new Ajv({ allErrors: true, code: { source: true, esm: true } });
      return standalone.default(ajv, ajv.compile(module.schema));
    },
  };
}
