import type { ManagedPolicy } from "../../../../shared/permissions.ts";
import { ASK_ADMINISTRATOR, invalidRules } from "./read-bytes.ts";

type Document = Record<string, unknown>;
type TeamKeys = Pick<ManagedPolicy, "requiredReviewers" | "strictProfile" | "allowedSources">;

const KEYS = ["required_reviewers", "strict_profile", "allowed_sources"];
const OFF = new Set(["off", "false", "disabled"]);
const LISTS = {
  required_reviewers: { shape: /^[0-9a-f]{64}$/i, what: "fingerprints" },
  allowed_sources: {
    shape: /^(github|npm|npm\+https?|git|image|registry|bundled|path):./,
    what: "patterns that start with github:, npm:, npm+https:, git:, image:, registry:, bundled: or path:",
  },
};

function lettersOf(key: string): string {
  return key.toLowerCase().replace(/[^a-z]/g, "");
}

/** Other keys are other programs', but ignoring a misspelt one of ours would drop a restriction. */
function assertSpelling(file: string, document: Document): void {
  for (const key of Object.keys(document)) {
    const meant = KEYS.find((known) => known !== key && lettersOf(known) === lettersOf(key));
    if (meant !== undefined) {
      throw invalidRules(file, `The key ${meant} is misspelt.`, ASK_ADMINISTRATOR);
    }
  }
}

function listOf(file: string, document: Document, key: keyof typeof LISTS): string[] | undefined {
  const value = document[key];
  const { shape, what } = LISTS[key];
  if (value === undefined) {
    return undefined;
  }
  const fits = (each: unknown): boolean => typeof each === "string" && shape.test(each.trim());
  if (!Array.isArray(value) || !value.every(fits)) {
    throw invalidRules(file, `${key} is not a list of ${what}.`, ASK_ADMINISTRATOR);
  }
  return value.map((each: string) => each.trim());
}

function isOff(value: unknown): boolean {
  return typeof value === "string" ? OFF.has(value.trim().toLowerCase()) : value === false;
}

/** The keys of `policy.json` that limit what is imported and approved. */
export function readTeamKeys(file: string, document: Document): TeamKeys {
  assertSpelling(file, document);
  const reviewers = listOf(file, document, "required_reviewers");
  const sources = listOf(file, document, "allowed_sources");
  const { strict_profile: strict = false } = document;
  return {
    requiredReviewers: reviewers?.map((each) => each.toLowerCase()),
    strictProfile: isOff(strict) ? undefined : true,
    // GitHub's names ignore letter case.
    allowedSources: sources?.map((each) =>
      each.startsWith("github:") ? each.toLowerCase() : each,
    ),
  };
}
