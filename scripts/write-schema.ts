import { writeFileSync } from "node:fs";
import { schema } from "../electron/engine/formats/codeagent/manifest-schema.ts";

const target = new URL("../plugin-manifest.schema.json", import.meta.url);
writeFileSync(target, `${JSON.stringify(schema, null, 2)}\n`);
