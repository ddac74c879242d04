import { Type } from "@sinclair/typebox";

/** How a switch in an agent's settings stood, and what had to be created to set it. */
export const SwitchReceipt = Type.Object({
  before: Type.Optional(Type.Boolean()),
  createdFile: Type.Boolean(),
  opened: Type.Array(
    Type.Object({ path: Type.Array(Type.String()), padding: Type.Optional(Type.String()) }),
  ),
});
