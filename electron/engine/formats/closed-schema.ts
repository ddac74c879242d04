import { type TObject, type TProperties, type TUnsafe, Type } from "@sinclair/typebox";

export function closed<Fields extends TProperties>(fields: Fields): TObject<Fields> {
  return Type.Object(fields, { additionalProperties: false });
}

export function oneOf<const Value extends string>(values: readonly Value[]): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values });
}
