import { type Static, Type } from "@sinclair/typebox";

export const schema = Type.Object({
  id: Type.String(),
  /** The digest of the sealed copy that it was made from. */
  source: Type.String(),
  /** Where the manifest says that Markdown is loaded from. */
  promptPlaces: Type.Array(Type.String()),
  /** From the plugin's folder. */
  files: Type.Array(Type.String()),
});

export type CopyIndex = Static<typeof schema>;
