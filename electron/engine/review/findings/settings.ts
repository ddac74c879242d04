import { DEFAULT_PROFILE, MIB } from "../../base/snapshot/profile.ts";
import { FRONTMATTER_BYTES, readFields, splitFrontmatter } from "../../formats/frontmatter.ts";
import type { Field } from "../../formats/frontmatter-yaml.ts";

// YAML is slow to parse. Past this much in one extension, frontmatter counts as unreadable.
const YAML_BYTES_PER_EXTENSION = 2 * MIB;

const ACTIVE_KEY = "hooks|allowed[-_]?tools|permission[-_]?mode|mcp[-_]?servers|dependencies";
const KEY_AT_MARGIN = new RegExp(`^["']?(${ACTIVE_KEY})["']?[ \\t]*:(.*)`, "gim");
const KEY_ANYWHERE = new RegExp(`(?<![\\w-])(${ACTIVE_KEY})["']?[ \\t]*:(?=(.{0,200}))`, "gi");
// An explicit key, an alias as a key, or an escape that spells a plain ASCII character.
const DISGUISED_KEY = /^[ \t]*(?:\?(?:\s|$)|\*[^\s*]+[ \t]+:)|\\(?:x|u00|U000000)[2-7][\da-fA-F]/m;
// Those keys, and the escapes, tags and merges that could spell one.
const MAY_BE_ACTIVE = new RegExp(String.raw`${ACTIVE_KEY}|[\\!]|<<`);

export interface Setting extends Pick<Field, "key" | "line" | "value"> {
  /** The key in lower case, without hyphens and underscores. */
  name: string;
  /** False when the key was only seen in the text, so that its value may go on below. */
  parsed: boolean;
}

/** Where one may be active, every key that some agent's YAML parser might find at the top level. */
export interface Settings {
  entries: Setting[];
  /** Fields whose escapes may spell characters that the file itself does not hold. */
  escaped: Field[];
  /** Where the frontmatter starts, when there is no telling what an agent would find in it. */
  unreadableLine?: number;
}

type SettingsReader = (text: string, language: "markdown" | "yaml") => Settings;

/** A reader for the files of one extension. It refuses nothing: what it cannot read, it reports. */
export function settingsReader(): SettingsReader {
  let budget = YAML_BYTES_PER_EXTENSION;
  return (text: string, language: "markdown" | "yaml"): Settings => {
    if (text.length > DEFAULT_PROFILE.manifestBytes) {
      const hasSettings = language === "yaml" || text.trimStart().startsWith("---");
      return { entries: [], escaped: [], unreadableLine: hasSettings ? 1 : undefined };
    }
    const sections =
      language === "markdown"
        ? splitFrontmatter(text)
        : { type: "fenced" as const, source: text.replace(/\r\n?/g, "\n"), sourceLine: 1 };
    if (sections.type === "plain") {
      return { entries: [], escaped: [] };
    }
    const size = Buffer.byteLength(sections.source);
    if (sections.type !== "fenced" || size > Math.min(FRONTMATTER_BYTES, budget)) {
      return { entries: [], escaped: [], unreadableLine: Math.max(1, sections.sourceLine - 1) };
    }
    budget -= size;
    return readSettings(sections.source, sections.sourceLine);
  };
}

function readSettings(source: string, firstLine: number): Settings {
  // Most frontmatter has none of this, and is spared a second parse.
  if (!MAY_BE_ACTIVE.test(plainName(source)) && !DISGUISED_KEY.test(source)) {
    return { entries: [], escaped: [] };
  }
  const { fields, faults } = readFields("", source, firstLine);
  const entries = fields.map((field) => toSetting(field, true));

  // Agents cut and repair frontmatter in their own ways, so a key also counts where it is only
  // written: at the margin inside another value, or anywhere in YAML that is broken.
  const isBroken = faults.length > 0;
  const parsed = new Set(entries.map(({ line, name }) => `${line} ${name}`));
  for (const [offset, text] of source.split("\n").entries()) {
    const line = firstLine + offset;
    for (const [, key = "", value = ""] of text.matchAll(isBroken ? KEY_ANYWHERE : KEY_AT_MARGIN)) {
      const setting = toSetting({ key, line, value: value.trim() }, false);
      if (!parsed.has(`${line} ${setting.name}`)) {
        entries.push(setting);
      }
    }
  }

  // A merge brings in keys from elsewhere.
  const hasMerge = fields.some(({ key }) => key === "<<");
  const isOpaque = hasMerge || (isBroken && DISGUISED_KEY.test(source));
  return {
    entries,
    escaped: source.includes("\\") ? fields : [],
    unreadableLine: isOpaque ? firstLine : undefined,
  };
}

function toSetting(
  { key, line, value }: Pick<Field, "key" | "line" | "value">,
  parsed: boolean,
): Setting {
  return { key, line, value, parsed, name: plainName(key) };
}

function plainName(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, "");
}
