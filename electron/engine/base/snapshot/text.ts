import { isUtf8 } from "node:buffer";
import { refuseProblems } from "../../../../shared/failure.ts";
import type { UnhashedFile } from "./snapshot.ts";

const decoder = new TextDecoder();

/** Anything else is a binary. */
export function isText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/** The text of a file, less its BOM. Undefined for a binary. */
export function textOf(bytes: Uint8Array): string | undefined {
  return isText(bytes) ? decoder.decode(bytes) : undefined;
}

/** The text of a file that has to be text, such as a manifest. */
export function requireText(file: Pick<UnhashedFile, "path" | "bytes">): string {
  const text = textOf(file.bytes);
  if (text === undefined) {
    throw refuseProblems("invalid-package", [
      {
        file: file.path,
        message: "The file is not UTF-8 text.",
        fix: "Save it with the UTF-8 encoding.",
      },
    ]);
  }
  return text;
}
