import { Type } from "@sinclair/typebox";
import { CLOSED, countField, pathField, patternField } from "./fields.ts";

export const schema = Type.Object(
  {
    pattern: patternField("A glob, such as src/**/*.ts. Without a slash it matches at any depth."),
    path: Type.Optional(pathField("The folder to search (default: the workspace)")),
    limit: countField("The most paths to return. Default: 1000."),
  },
  CLOSED,
);
