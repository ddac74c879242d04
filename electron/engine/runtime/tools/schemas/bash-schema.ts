import { Type } from "@sinclair/typebox";
import { DEFAULT_COMMAND_SECONDS } from "../limits.ts";
import { CLOSED, systemText } from "./fields.ts";

export const schema = Type.Object(
  {
    command: systemText("The command line.", 30_000),
    timeoutSeconds: Type.Optional(
      Type.Number({
        description: `When to end it. Default: ${DEFAULT_COMMAND_SECONDS}.`,
        minimum: 1,
        maximum: 600,
      }),
    ),
  },
  CLOSED,
);
