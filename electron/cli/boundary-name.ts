import { usage } from "./invocation.ts";

export interface BoundaryName {
  /** The extension's id or identity. */
  name: string;
  id: string;
}

const IDENTITY = /^(?<name>[^#]+)#(?<id>(?<kind>[a-z]+):.+)$/;

/** Reads `<id> <boundary>`, `<id>#<boundary>`, and dalo's `tool <id>#tool:<name>`. */
export function boundaryName(words: string[]): BoundaryName {
  const [first = "", second] = words;
  const { name, id, kind } = IDENTITY.exec(second ?? first)?.groups ?? {};
  const isIdentity = second === undefined || first === kind;
  if (name !== undefined && id !== undefined && isIdentity && words.length <= 2) {
    return { name, id };
  }
  if (second === undefined || words.length > 2) {
    throw usage(
      "Name one extension and one of its parts.",
      "Write them as `notes mcp:tracker`, or as `company:review#tool:detector`.",
    );
  }
  return { name: first, id: second };
}
