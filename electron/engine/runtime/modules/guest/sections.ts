import type { Registered, Section as SectionName, WrittenSection } from "../wire.ts";
import { closed } from "./unsupported.ts";

const BUILT_IN = {
  Rules: { name: "rules", format: "list" },
  Addendum: { name: "addendum", format: "text" },
  ProjectContext: { name: "project_context", format: "text" },
  Skills: { name: "skills", format: "text" },
} satisfies Record<string, SectionName>;

const NAME = /^[a-z][a-z0-9_-]*$/;
const RESERVED = ["tools", "cwd", "foundation", "mcpservers"];

function builtIn(name: unknown): SectionName | undefined {
  return Object.values(BUILT_IN).find((section) => section.name === name);
}

function define(name: string, { format = "text" }: Partial<SectionName> = {}): SectionName {
  if (typeof name !== "string" || !NAME.test(name)) {
    throw new Error(`The section name ${name} must be lower-case letters, digits, _ and -.`);
  }
  if (RESERVED.includes(name) || builtIn(name)) {
    throw new Error(`The section name ${name} is reserved.`);
  }
  if (format !== "text" && format !== "list") {
    throw new Error(`The format of the section ${name} must be text or list.`);
  }
  return { name, format };
}

export const Section = closed("Section", { ...BUILT_IN, define });

function asText(text: unknown): string {
  if (typeof text !== "string") {
    throw new Error(`A part of the prompt must be a string, not ${typeof text}.`);
  }
  return text;
}

/** `ctx.plugin.prompt`, writing into `registered`. */
export function promptRegistry(registered: Registered, assertOpen: () => void): object {
  function find({ name }: SectionName): WrittenSection | undefined {
    return registered.sections.find((section) => section.name === name);
  }

  function toWrite(given: SectionName): WrittenSection {
    assertOpen();
    const known = find(given);
    if (known !== undefined) {
      return known;
    }
    const section = { ...(builtIn(given.name) ?? define(given.name, given)), entries: [] };
    registered.sections.push(section);
    return section;
  }

  const foundation = {
    get: (): string | undefined => registered.foundation,
    set(text: unknown): void {
      assertOpen();
      registered.foundation = asText(text);
    },
  };
  const sections = {
    get: (section: SectionName): string[] => [...(find(section)?.entries ?? [])],
    append(section: SectionName, text: unknown): void {
      toWrite(section).entries.push(asText(text));
    },
    set(section: SectionName, texts: unknown[]): void {
      toWrite(section).entries = [texts].flat().map(asText);
    },
    remove(section: SectionName): void {
      assertOpen();
      registered.sections = registered.sections.filter(({ name }) => name !== section.name);
    },
  };
  // Plugins from before there were sections call `get` and `set` on the prompt itself.
  return { ...foundation, foundation, sections };
}
