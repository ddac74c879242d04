type Makers<Fields> = { [Key in keyof Fields]: () => Fields[Key] };

/** A copy in which these fields are worked out when first read, and then kept. */
export function withLazy<Base extends object, Fields>(
  base: Base,
  makers: Makers<Fields>,
): Base & Fields {
  const copy = withFields(base, {});
  for (const [key, make] of Object.entries<() => unknown>(makers)) {
    let made: { value: unknown } | undefined;
    function get(): unknown {
      made ??= { value: make() };
      return made.value;
    }
    Object.defineProperty(copy, key, { get, enumerable: true, configurable: true });
  }
  return copy as Base & Fields;
}

/** Like a spread, which would read every lazy field. */
export function withFields<Base extends object>(base: Base, fields: Partial<NoInfer<Base>>): Base {
  const descriptors = {
    ...Object.getOwnPropertyDescriptors(base),
    ...Object.getOwnPropertyDescriptors(fields),
  };
  return Object.defineProperties({} as Base, descriptors);
}
