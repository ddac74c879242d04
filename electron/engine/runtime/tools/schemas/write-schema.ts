import { Type } from "@sinclair/typebox";
import { CLOSED, pathField } from "./fields.ts";

export const schema = Type.Object(
  {
    path: pathField("The file"),
    content: Type.String({ description: "The whole text of the file." }),
  },
  CLOSED,
);
