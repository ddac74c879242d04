import { Type } from "@sinclair/typebox";
import type { Packed, SignedPackage } from "../ipc-results.ts";
import { TEMPLATE_IDS } from "../templates.ts";
import { closed, Nothing, oneOf, Text } from "./inputs.ts";
import { call } from "./row.ts";

export const authoringRows = {
  /** Raises the folder dialog, for the folder to make it in. Gives the new folder. */
  createPackage: call(
    Type.Object(
      {
        format: oneOf(TEMPLATE_IDS),
        name: Text,
        description: Text,
        author: Type.Optional(Text),
        advanced: Type.Optional(Type.Boolean()),
        typescript: Type.Optional(Type.Boolean()),
      },
      closed,
    ),
  ).gives<string | null>(),
  /** Raises the folder dialog, and then asks where to save the archive. */
  packPackage: call(Nothing).gives<Packed | null>(),
  /** Raises the folder dialog and the native confirmation, and signs with the default key. */
  signPackage: call(
    Type.Object({ publisher: Type.Optional(Text) }, closed),
  ).gives<SignedPackage | null>(),
};
