import { type Static, Type } from "@sinclair/typebox";

/** Only the chosen version is checked, since a packument's oldest ones can be anything. */
export const schema = Type.Object({
  version: Type.String(),
  os: Type.Optional(Type.Unknown()),
  cpu: Type.Optional(Type.Unknown()),
  dist: Type.Object({
    tarball: Type.String(),
    integrity: Type.Optional(Type.String()),
    shasum: Type.Optional(Type.String()),
  }),
});

export type Release = Static<typeof schema>;
