import { type Static, Type } from "@sinclair/typebox";

const Project = Type.Object({
  /** Names its state folder, for good. */
  key: Type.String({ pattern: "^[0-9a-f]{32}$" }),
  /** Where it was last seen. */
  root: Type.String(),
  /** Where it was before, oldest first. */
  formerRoots: Type.Array(Type.String()),
  identity: Type.Object({
    device: Type.String(),
    inode: Type.String(),
    born: Type.Optional(Type.String()),
  }),
  /** The project whose deliveries it arrived with. A session may still hold their entries. */
  copiedFrom: Type.Optional(Type.String()),
});

export const schema = Type.Object({ version: Type.Literal(2), projects: Type.Array(Project) });

export type Project = Static<typeof Project>;
export type ProjectsFile = Static<typeof schema>;
