import { type Static, type TSchema, type TUnsafe, Type } from "@sinclair/typebox";

// The parts of the registry's API, version 0.1, that Plugseal reads. Other fields may come and go.

const Text = Type.Optional(Type.String());
const Flag = Type.Optional(Type.Boolean());

/** An empty list may be sent as null. */
function list<Item extends TSchema>(item: Item): TUnsafe<Static<Item>[] | null> {
  return Type.Unsafe<Static<Item>[] | null>(Type.Union([Type.Array(item), Type.Null()]));
}

const Variable = Type.Object({ value: Text, default: Text, isRequired: Flag, isSecret: Flag });
const Variables = Type.Optional(Type.Record(Type.String(), Variable));

/** An argument, a variable or a header. */
const Input = Type.Object({
  ...Variable.properties,
  type: Text,
  name: Text,
  valueHint: Text,
  variables: Variables,
});
const Inputs = Type.Optional(list(Input));

const Remote = Type.Object({
  type: Type.String(),
  url: Text,
  headers: Inputs,
  variables: Variables,
});

const ListedPackage = Type.Object({
  registryType: Type.String(),
  registryBaseUrl: Text,
  identifier: Type.String(),
  version: Text,
  transport: Type.Optional(Type.Object({ type: Text })),
  runtimeArguments: Inputs,
  packageArguments: Inputs,
  environmentVariables: Inputs,
});

const ListedServer = Type.Object({
  name: Type.String({ pattern: "^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$", maxLength: 200 }),
  title: Text,
  description: Text,
  version: Type.String(),
  packages: Type.Optional(list(ListedPackage)),
  remotes: Type.Optional(list(Remote)),
});

export const schema = Type.Object({
  server: ListedServer,
  _meta: Type.Optional(
    Type.Object({
      "io.modelcontextprotocol.registry/official": Type.Optional(Type.Object({ status: Text })),
    }),
  ),
});

export type Input = Static<typeof Input>;
export type Remote = Static<typeof Remote>;
export type ListedPackage = Static<typeof ListedPackage>;
export type ListedServer = Static<typeof ListedServer>;
export type ServerReply = Static<typeof schema>;
