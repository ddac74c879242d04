import { Type } from "@sinclair/typebox";
import { CLOSED, countField, pathField } from "./fields.ts";

export const schema = Type.Object(
  {
    path: Type.Optional(pathField("The folder (default: the workspace)")),
    limit: countField("The most entries to return. Default: 1000."),
  },
  CLOSED,
);
