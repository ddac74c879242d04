import { isDeepStrictEqual } from "node:util";

export type ValuePath = readonly (string | number)[];

export function isContainer(value: unknown): value is Record<string | number, unknown> {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

/** Parsers differ in the prototypes they give, which a clone forgets. */
export function sameValue(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(structuredClone(one), structuredClone(other));
}

export function valueAt(root: unknown, path: ValuePath): unknown {
  return path.reduce<unknown>(
    (value, step) => (isContainer(value) && Object.hasOwn(value, step) ? value[step] : undefined),
    root,
  );
}

/** `value` at `path`, in objects that have nothing else. */
export function nest(path: string[], value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** All but what is at `path`, and but the containers that hold nothing else. */
function without(value: unknown, [step, ...deeper]: ValuePath): unknown {
  if (step === undefined || !isContainer(value)) {
    return step === undefined ? undefined : value;
  }
  const rest = Object.entries(value)
    .map(([key, child]) => [key, key === String(step) ? without(child, deeper) : child] as const)
    .filter(([, child]) => child !== undefined);
  if (rest.length === 0) {
    return undefined;
  }
  return Array.isArray(value) ? rest.map(([, child]) => child) : Object.fromEntries(rest);
}

/** Whether `after` is `before` with `value` at `path`, and no other change. */
export function isOnlySet(
  before: unknown,
  after: unknown,
  path: ValuePath,
  value: unknown,
): boolean {
  return (
    sameValue(valueAt(after, path), value) && sameValue(without(before, path), without(after, path))
  );
}

/** Whether `after` is `before` less what was at `path`, with no other change. */
export function isOnlyRemoved(before: unknown, after: unknown, path: ValuePath): boolean {
  if (typeof path.at(-1) !== "number") {
    return isOnlySet(before, after, path, undefined);
  }
  // The later items have moved up, so the list is compared as a whole.
  const list = path.slice(0, -1);
  const items = valueAt(before, list);
  const kept = Array.isArray(items) ? items.filter((_, index) => index !== path.at(-1)) : [];
  return isOnlySet(before, after, list, kept);
}
