import { Ajv, type Options } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { type Plugin, runnerImport } from "vite";

const MODES: Record<string, Options> = {
  validator: { allErrors: true },
  // State files need only a yes or no, for which the code is smaller.
  guard: { messages: false, inlineRefs: false },
};

/**
 * Names each object's schema, so that ajv compiles one that occurs twice only once. Under `not` it
 * describes no error, and describing them is most of its code.
 */
function asGuard(schema: object): object {
  const names = new Map<string, number>();
  const root: object = JSON.parse(JSON.stringify(schema), (_key, value: { type?: unknown }) => {
    if (value?.type !== "object") {
      return value;
    }
    const text = JSON.stringify(value);
    names.set(text, names.get(text) ?? names.size);
    return { $ref: `#/definitions/${names.get(text)}` };
  });
  const definitions = [...names].map(([text, name]) => [name, { not: { not: JSON.parse(text) } }]);
  return { ...root, definitions: Object.fromEntries(definitions) };
}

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
      const schema = query === "guard" ? asGuard(module.schema) : module.schema;
      return standalone.default(ajv, ajv.compile(schema));
    },
  };
}
