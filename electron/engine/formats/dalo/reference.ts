export type MemberKind = "skill" | "agent" | "instruction";

export interface Reference<Kind extends string = MemberKind> {
  kind: Kind;
  /** Absent for the plugin's own source. */
  source?: string;
  /** A name or a stable id. */
  selector: string;
}

export const MEMBER_KINDS: MemberKind[] = ["skill", "agent", "instruction"];

const REFERENCE = /^([a-z]+):(?:([^:#/\\]+):)?([^:#/\\]+)$/;

/** Reads `kind:selector` or `kind:source:selector`. Undefined for anything else. */
export function parseReference<Kind extends string>(
  text: string,
  kinds: Kind[],
): Reference<Kind> | undefined {
  const [, written, source, selector] = REFERENCE.exec(text) ?? [];
  const kind = kinds.find((each) => each === written);
  return kind && selector ? { kind, source, selector } : undefined;
}

/** For a manifest that has been checked. */
export function memberReference(text: string): Reference {
  return parseReference(text, MEMBER_KINDS) as Reference;
}

/** The `source:selector` that a checked requirement asks for. */
export function requiredPlugin(
  text: string,
  sourceId: string,
): { source: string; selector: string } {
  const { source = sourceId, selector } = parseReference(text, ["plugin"]) as Reference<"plugin">;
  return { source, selector };
}
