import { type Static, Type } from "@sinclair/typebox";

const Release = Type.Object({
  version: Type.String(),
  os: Type.Optional(Type.Unknown()),
  cpu: Type.Optional(Type.Unknown()),
  dist: Type.Object({
    tarball: Type.String(),
    integrity: Type.Optional(Type.String()),
    shasum: Type.Optional(Type.String()),
  }),
});

/** Only the chosen version is checked, since a packument's oldest ones can be anything. */
export const schema = Release;

export type Release = Static<typeof Release>;
