import { signIt } from "../../../../shared/common-hints.ts";
import type { ContributionField } from "./manifest.ts";

export const CONTRIBUTION_FIELDS: ContributionField[] = [
  "instructions",
  "tools",
  "skills",
  "commands",
  "agents",
  "ui",
  "mcp",
];

/** The schema's patterns, each with the words that explain it when a value does not match. */
export const PATTERNS = {
  id: {
    source: "^[A-Za-z0-9][A-Za-z0-9-]*$",
    message: "This is not a valid id.",
    fix: "Use ASCII letters, digits and hyphens, and start with a letter or digit.",
  },
  name: {
    source: "^[A-Za-z0-9][A-Za-z0-9_-]*$",
    message: "This is not a valid name.",
    fix: "Use ASCII letters, digits, hyphens and underscores, and start with a letter or digit.",
  },
  variable: {
    source: "^[A-Za-z_][A-Za-z0-9_]*$",
    message: "This is not the name of an environment variable.",
    fix: "Use ASCII letters, digits and underscores, such as TRACKER_TOKEN.",
  },
  filled: {
    source: "\\S",
    message: "The text is empty.",
    fix: "Fill it in.",
  },
  argument: {
    source: "^[^\\u0000]*$",
    message: "The argument holds a NUL character, which no program can receive.",
    fix: "Remove it.",
  },
  sha256: {
    source: "^[0-9a-f]{64}$",
    message: "This is not a SHA-256 hash in lower-case hexadecimal.",
    fix: signIt("Sign it, which writes the list of files."),
  },
};
