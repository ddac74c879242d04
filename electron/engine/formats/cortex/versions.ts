import parse from "semver/functions/parse.js";
import validRange from "semver/ranges/valid.js";

const COMPARATOR = /^(>=|<=|[=><~^])?\s*([\d*xX][\w.*+-]*)$/;
const WILDCARD = /^(?:\d+\.){0,2}[*xX]/;

/** Undefined unless it is strict SemVer, which npm's own parser is not: it allows `v1.0.0`. */
export function majorOf(version: string): number | undefined {
  return /^\d\S*$/.test(version) ? parse(version)?.major : undefined;
}

function npmComparator(written: string): string | undefined {
  const [, operator, version] = COMPARATOR.exec(written.trim()) ?? [];
  if (version === undefined) {
    return undefined;
  }
  // To Cargo a bare version means any that is compatible with it, and to npm that one alone.
  return `${operator ?? (WILDCARD.test(version) ? "" : "^")}${version}`;
}

/** The npm range that means what a Cargo range does. Undefined for anything else. */
export function npmRange(cargoRange: string): string | undefined {
  const comparators = cargoRange.split(",").map(npmComparator);
  const range = comparators.join(" ");
  return comparators.includes(undefined) || validRange(range) === null ? undefined : range;
}
