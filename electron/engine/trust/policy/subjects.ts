import { isAbsolute, relative, sep } from "node:path";
import type { Capability, Operation } from "../../../../shared/permissions.ts";
import { compileGlob, literalPattern } from "./glob.ts";

/** One thing that needs a verdict: an operation, or one part of a shell command. */
export interface Subject {
  capability: Capability;
  /** Names it in a reason, without arguments or anything else that may be secret. */
  label: string;
  /** The narrowest pattern that allows it, where there is one. */
  narrowest?: string;
  allowedBy(pattern: string): boolean;
  /** Wider than `allowedBy`, so that another spelling does not slip past an `ask` or a `deny`. */
  restrictedBy(pattern: string): boolean;
}

const SEPARATOR = "__";
/** How a pattern writes an underscore that is part of a name. */
const UNDERSCORE = "[_]";

function matchesAny(pattern: string, texts: string[]): boolean {
  return texts.some(compileGlob(pattern));
}

function matchesAnyCase(pattern: string, texts: string[]): boolean {
  const lowered = texts.map((text) => text.toLowerCase());
  return matchesAny(pattern.toLowerCase(), lowered);
}

export function namedSubject(capability: Capability, label: string, name: string): Subject {
  return {
    capability,
    label,
    narrowest: literalPattern(name),
    allowedBy: (pattern) => matchesAny(pattern, [name]),
    restrictedBy: (pattern) => matchesAnyCase(pattern, [name]),
  };
}

export function pathSubject(capability: "read" | "edit", root: string, path: string): Subject {
  const inside = relative(root, path).replaceAll(sep, "/") || ".";
  // The folders above the workspace count only for a pattern that starts from the top.
  function forms(pattern: string): string[] {
    return isAbsolute(pattern) ? [path.replaceAll(sep, "/")] : [inside, `./${inside}`];
  }
  return {
    capability,
    label: `${capability === "read" ? "Reading" : "Editing"} ${inside}`,
    narrowest: literalPattern(inside),
    allowedBy: (pattern) => matchesAny(pattern, forms(pattern)),
    restrictedBy: (pattern) =>
      matchesAnyCase(
        pattern,
        forms(pattern).flatMap((form) => [form, `${form}/`]),
      ),
  };
}

function segmentPattern(name: string): string {
  const ambiguous = `_${name}_`.includes(SEPARATOR);
  return literalPattern(ambiguous ? name.replaceAll("_", UNDERSCORE) : name);
}

/** Name by name, so that no extension can call itself `notes__tracker` and borrow that rule. */
function matchesSegments(pattern: string, server: string, names: string[]): boolean {
  const [first = "", second, ...rest] = pattern.split(SEPARATOR);
  function matches(segment: string, name: string | undefined): boolean {
    return name !== undefined && matchesAny(segment.replaceAll(UNDERSCORE, "_"), [name]);
  }
  if (second === undefined) {
    return matches(first, server);
  }
  const toolMatches = rest.length === 0 || matches(rest.join(SEPARATOR), names[2]);
  return matches(first, names[0]) && matches(second, names[1]) && toolMatches;
}

export function programSubject(operation: Extract<Operation, { type: "program" }>): Subject {
  const { extension, name } = operation;
  const names = [extension, name];
  const joined = names.join(SEPARATOR);
  return {
    capability: "mcp",
    label: `Calling ${joined}`,
    narrowest: names.map(segmentPattern).join(SEPARATOR),
    // A bare name in an allow rule means a server, and a plugin must not borrow it as its id.
    allowedBy: (pattern) => matchesSegments(pattern, joined, names),
    restrictedBy: (pattern) =>
      matchesSegments(pattern, joined, names) || matchesAnyCase(pattern, [extension, joined]),
  };
}

export function serverSubject(operation: Extract<Operation, { type: "mcp" }>): Subject {
  const { extension, server, tool } = operation;
  const names = tool === undefined ? [extension, server] : [extension, server, tool];
  const joined = [server, `${extension}${SEPARATOR}${server}`, names.join(SEPARATOR)];
  return {
    capability: "mcp",
    label: `${tool === undefined ? "Starting" : "Calling"} ${names.join(SEPARATOR)}`,
    narrowest: names.map(segmentPattern).join(SEPARATOR),
    allowedBy: (pattern) => matchesSegments(pattern, server, names),
    restrictedBy: (pattern) =>
      matchesSegments(pattern, server, names) || matchesAnyCase(pattern, joined),
  };
}
