import type { DefinedError, ValidateFunction } from "ajv";
import { Refusal } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";

const MAX_FAULTS = 5;

type Schema = Record<string, unknown>;

const validators = new WeakMap<Schema, ValidateFunction>();

/** The package's reader has already checked the schema itself. */
async function validatorOf(schema: Schema): Promise<ValidateFunction> {
  const known = validators.get(schema);
  if (known !== undefined) {
    return known;
  }
  const { Ajv } = await import("ajv");
  const options = { allErrors: true, ownProperties: true, strict: false };
  const validate = new Ajv({ ...options, meta: false, validateSchema: false }).compile(schema);
  validators.set(schema, validate);
  return validate;
}

function faultOf(error: DefinedError): string {
  const steps = error.instancePath.split("/").slice(1);
  const field = (...last: string[]): string => quoteName([...steps, ...last].join("."));
  switch (error.keyword) {
    case "required":
      return `${field(error.params.missingProperty)} is missing.`;
    case "additionalProperties":
      return `There is no field ${field(error.params.additionalProperty)}.`;
    default:
      return `${steps.length === 0 ? "The input" : field()} ${error.message}.`;
  }
}

export async function checkToolArguments(schema: Schema, input: unknown): Promise<void> {
  const validate = await validatorOf(schema);
  if (validate(input)) {
    return;
  }
  const faults = (validate.errors as DefinedError[]).slice(0, MAX_FAULTS).map(faultOf);
  const fields = Object.keys(schema.properties ?? {});
  throw new Refusal(
    "invalid-input",
    `Tool arguments do not match schema: ${faults.join(" ")}`,
    fields.length > 0 ? `The fields are: ${fields.join(", ")}.` : "It takes no fields.",
  );
}
