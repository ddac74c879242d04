/** A schema module's `schema` export, compiled by ajv at build time. */
declare module "*?validator" {
  import type { ValidateFunction } from "ajv";

  const validate: ValidateFunction;
  export default validate;
}

/** The same, for a yes or no without the reasons. */
declare module "*?guard" {
  const validate: (value: unknown) => boolean;
  export default validate;
}
