import { refuseProblems } from "../../../../shared/failure.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { KIB, STRICT_PROFILE } from "../../base/snapshot/profile.ts";
import { requireText } from "../../base/snapshot/text.ts";
import { type JsonDocument, parseJson } from "../json.ts";
import { refuseForeign } from "./foreign.ts";

/** A `plugin.json` that is a JSON object within the size limit. No rule has been applied yet. */
export interface ManifestDocument extends JsonDocument {
  file: string;
  value: JsonObject;
}

/** `subject` names what was measured, such as "The manifest". */
export function refuseOversize(file: string, source: string | Uint8Array, subject: string): void {
  const size = Buffer.byteLength(source);
  const limit = STRICT_PROFILE.manifestBytes;
  if (size > limit) {
    throw refuseProblems("limit-exceeded", [
      {
        file,
        message: `${subject} has ${size} bytes, over the limit of ${limit / KIB} KiB (${limit}).`,
        fix: "Shorten its instructions, or split the plugin in two.",
      },
    ]);
  }
}

export function parseManifest(file: string, source: string | Uint8Array): ManifestDocument {
  refuseOversize(file, source, "The manifest");
  const text = typeof source === "string" ? source : requireText({ path: file, bytes: source });
  const { value, lineOf } = parseJson(file, text);
  if (!isObject(value)) {
    throw refuseProblems("invalid-package", [
      { file, message: "The manifest is not a JSON object.", fix: "Put its fields inside { }." },
    ]);
  }
  refuseForeign(file, value);
  return { file, value, lineOf };
}
