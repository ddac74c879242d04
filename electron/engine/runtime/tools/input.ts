import type { Static, TObject } from "@sinclair/typebox";
import type { DefinedError, ValidateFunction } from "ajv";
import { Refusal } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";

const MAX_FAULTS = 5;

function faultOf(error: DefinedError): string {
  const field = error.instancePath === "" ? "The input" : quoteName(error.instancePath.slice(1));
  switch (error.keyword) {
    case "required":
      return `${quoteName(error.params.missingProperty)} is missing.`;
    case "additionalProperties":
      return `There is no field ${quoteName(error.params.additionalProperty)}.`;
    case "minLength":
      return `${field} is empty.`;
    case "pattern":
      return `${field} holds a NUL character.`;
    default:
      return `${field} ${error.message}.`;
  }
}

export function checkInput<Schema extends TObject>(
  input: unknown,
  schema: Schema,
  validate: ValidateFunction,
): asserts input is Static<Schema> {
  if (validate(input)) {
    return;
  }
  const faults = (validate.errors as DefinedError[]).slice(0, MAX_FAULTS).map(faultOf);
  const fields = Object.keys(schema.properties).map((name) =>
    schema.required?.includes(name) ? name : `${name} (optional)`,
  );
  throw new Refusal("invalid-input", faults.join(" "), `The fields are: ${fields.join(", ")}.`);
}
