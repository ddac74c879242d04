import { type Static, Type } from "@sinclair/typebox";
import { Summary } from "../../state/ledger-schema.ts";
import { schema as SharedPlacement } from "../../state/workspace/shared-placement-schema.ts";

const CLOSED = { additionalProperties: false };
const Text = Type.String({ maxLength: 1024, pattern: "^[^\\p{Cc}\\p{Cs}]*$" });
const entry = Type.Optional(Text);

const release = {
  name: Text,
  version: Text,
  integrity: Type.String({ pattern: "^sha512-[A-Za-z0-9+/]{86}==$" }),
};
const Pins = Type.Array(Type.Object({ path: Text, ...release }, CLOSED));
/** Of a server: a tarball's hash, those of a release's wheels, an image's digest, or a commit. */
const integrity = Type.String({
  pattern:
    "^(?:sha512-[A-Za-z0-9+/]{86}==|sha256:[0-9a-f]{64}(?: sha256:[0-9a-f]{64})*|[0-9a-f]{40}(?:[0-9a-f]{24})?)$",
});
const ServerPins = Type.Array(Type.Object({ path: Text, ...release, integrity }, CLOSED));
const dependencies = Type.Optional(Pins);

const github = {
  type: Type.Literal("github"),
  repository: Text,
  repositoryId: Type.Optional(Type.Number()),
  ref: Type.Optional(Text),
  commit: Type.String({ pattern: "^[0-9a-f]{40}$" }),
  path: Text,
  entry,
  dependencies,
};

/** It names no registry: that is for the settings of whoever installs it. */
const npm = {
  type: Type.Literal("npm"),
  ...release,
  wanted: Text,
  path: Text,
  entry,
  dependencies,
};

const git = {
  type: Type.Literal("git"),
  url: Text,
  ref: Type.Optional(Text),
  commit: Type.String({ pattern: "^[0-9a-f]{40}(?:[0-9a-f]{24})?$" }),
  path: Text,
  entry,
  dependencies,
};

/** A local path is relative to the workspace, and `/`-separated. */
const UNLISTED = [
  Type.Object({ type: Type.Literal("bundled"), id: Text }, CLOSED),
  Type.Object({ type: Type.Literal("path"), path: Text, entry }, CLOSED),
  Type.Object({ type: Type.Literal("zip"), path: Text, folder: Text, entry }, CLOSED),
];

const marketplace = Type.Union([
  Type.Object(github, CLOSED),
  Type.Object(npm, CLOSED),
  Type.Object(git, CLOSED),
  ...UNLISTED,
]);

/** Since version 2. */
const listedBy = Type.Optional(
  Type.Object(
    { marketplace, file: Text, name: Text, defines: Type.Optional(Type.Boolean()) },
    CLOSED,
  ),
);

const LockedOrigin = Type.Union([
  Type.Object({ ...github, listedBy }, CLOSED),
  Type.Object({ ...npm, listedBy }, CLOSED),
  Type.Object({ ...git, listedBy }, CLOSED),
  ...UNLISTED,
]);

const Locked = Type.Object(
  {
    format: Summary.properties.format,
    digest: Summary.properties.digest,
    origin: Type.Optional(LockedOrigin),
    placement: Type.Optional(SharedPlacement),
    executables: Type.Optional(Type.Array(Type.String({ pattern: "^\\P{Cs}*$" }))),
    /** By boundary, the packages that a server runs from. Since version 2. */
    packages: Type.Optional(
      Type.Unsafe<Record<string, Static<typeof Pins>>>({
        type: "object",
        additionalProperties: ServerPins,
      }),
    ),
  },
  CLOSED,
);

export const schema = Type.Object(
  {
    version: Type.Unsafe<1 | 2>({ enum: [1, 2] }),
    extensions: Type.Unsafe<Record<string, Locked>>({
      type: "object",
      additionalProperties: Locked,
    }),
  },
  CLOSED,
);

export type Locked = Static<typeof Locked>;
export type LockfileJson = Static<typeof schema>;
