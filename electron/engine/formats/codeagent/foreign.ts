import { refuseProblems } from "../../../../shared/failure.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";

interface Vendor {
  label: string;
  schema: RegExp;
  /** Fields that the other vendors' manifests lack. */
  fields: string[];
}

const VENDORS: Vendor[] = [
  { label: "an Agent Plugins", schema: /agent-plugins\.org/i, fields: [] },
  {
    label: "a Claude Code",
    schema: /claude/i,
    fields: ["lspServers", "outputStyles", "userConfig"],
  },
  { label: "a Codex", schema: /codex/i, fields: ["apps", "interface"] },
  { label: "a Cursor", schema: /cursor/i, fields: ["rules"] },
];

const OWN_FIELDS = ["id", "contributions", "permissions", "instructions", "ui", "mcp"];

function foreignLabel(manifest: JsonObject): string | undefined {
  const schema = typeof manifest.$schema === "string" ? manifest.$schema : "";
  if ("manifestVersion" in manifest || schema.endsWith("plugin-manifest.schema.json")) {
    return undefined;
  }
  const bySchema = VENDORS.find((vendor) => vendor.schema.test(schema));
  if (schema !== "") {
    return bySchema?.label ?? "another application's";
  }
  if (!("name" in manifest) || OWN_FIELDS.some((field) => field in manifest)) {
    return undefined;
  }
  const byField = VENDORS.find(({ fields }) => fields.some((field) => field in manifest));
  return byField?.label ?? "a Claude Code, Codex or Cursor";
}

/** Several products call their manifest `plugin.json`. A list of schema errors would mislead. */
export function refuseForeign(file: string, manifest: JsonObject): void {
  const label = foreignLabel(manifest);
  if (label !== undefined) {
    throw refuseProblems("unsupported-format", [
      {
        file,
        message: `This looks like ${label} manifest, not a CodeAgent plugin, and it is not converted.`,
        fix: 'Import its skills one by one, or move it to .claude-plugin/ or .codex-plugin/. A CodeAgent manifest has "manifestVersion": 1 and an "id".',
      },
    ]);
  }
}
