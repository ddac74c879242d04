import { Type } from "@sinclair/typebox";
import { CLOSED, countField, pathField } from "./fields.ts";

export const schema = Type.Object(
  {
    path: pathField("The file"),
    offset: countField("The first line to return, counting from 1."),
    limit: countField("The most lines to return. Default: 2000."),
  },
  CLOSED,
);
