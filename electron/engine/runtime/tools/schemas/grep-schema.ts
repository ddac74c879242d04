import { Type } from "@sinclair/typebox";
import { CLOSED, countField, pathField, patternField } from "./fields.ts";

export const schema = Type.Object(
  {
    pattern: patternField("A JavaScript regular expression, tried on each line."),
    path: Type.Optional(pathField("The file or folder to search (default: the workspace)")),
    glob: Type.Optional(patternField("Search only the files that match this glob, such as *.ts.")),
    ignoreCase: Type.Optional(Type.Boolean({ description: "Match in any letter case." })),
    limit: countField("The most lines to return. Default: 200."),
  },
  CLOSED,
);
