import { Type } from "@sinclair/typebox";
import { CLOSED, pathField } from "./fields.ts";

export const schema = Type.Object(
  {
    path: pathField("The file"),
    oldText: Type.String({ description: "The exact text to replace.", minLength: 1 }),
    newText: Type.String({ description: "The text to put in its place." }),
    replaceAll: Type.Optional(Type.Boolean({ description: "Replace every occurrence." })),
  },
  CLOSED,
);
