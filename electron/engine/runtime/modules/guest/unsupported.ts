import { inspect } from "node:util";

export function unsupported(what: string): Error {
  return new Error(`${what} is not supported by Plugseal.`);
}

/** Makes reading these members fail by name, where `undefined` would fail later and obscurely. */
export function refusing<Target extends object>(
  target: Target,
  label: string,
  members: string[],
): Target {
  for (const member of members) {
    Object.defineProperty(target, member, {
      get(): never {
        throw unsupported(`${label}.${member}`);
      },
    });
  }
  return target;
}

/** The same for every member that a namespace of the stand-in lacks. */
export function closed<Target extends object>(label: string, target: Target): Target {
  return new Proxy(Object.freeze(target), {
    get(_, member): unknown {
      // `await` and JSON.stringify look for these on anything.
      const isProbe = typeof member === "symbol" || member === "then" || member === "toJSON";
      if (!isProbe && !(member in target)) {
        throw unsupported(`${label}.${member}`);
      }
      return Reflect.get(target, member);
    },
  });
}

export function reasonOf(thrown: unknown): string {
  if (typeof thrown === "string") {
    return thrown;
  }
  return thrown instanceof Error && thrown.message ? thrown.message : inspect(thrown);
}
