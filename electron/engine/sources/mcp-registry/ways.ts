import type { RegistryWay } from "../../../../shared/new-server.ts";
import type { ListedPackage, ListedServer, Remote } from "./reply-schema.ts";

export type Choice =
  | { way: "remote"; remote: Remote }
  | { way: Exclude<RegistryWay, "remote">; listed: ListedPackage };

/** The same name in another registry is another's package. An image names its registry itself. */
const USUAL_REGISTRY = {
  npm: /^https:\/\/registry\.npmjs\.org\/?$/,
  pypi: /^https:\/\/pypi\.org\/?$/,
  oci: /^https:\/\/docker\.io\/?$/,
};

function packaged({ packages }: ListedServer, way: keyof typeof USUAL_REGISTRY): Choice[] {
  const listed = packages?.find(
    ({ registryType, registryBaseUrl, transport, identifier }) =>
      registryType === way &&
      (transport?.type ?? "stdio") === "stdio" &&
      /^[\w@]/.test(identifier) &&
      (!registryBaseUrl || USUAL_REGISTRY[way].test(registryBaseUrl)),
  );
  return listed === undefined ? [] : [{ way, listed }];
}

/** The forms of a server that Plugseal can start. The first is taken unless another is asked for. */
export function choicesOf(server: ListedServer): Choice[] {
  const [remote] = ["streamable-http", "sse"].flatMap(
    (wanted) => server.remotes?.find(({ type, url }) => type === wanted && url) ?? [],
  );
  return [
    ...packaged(server, "npm"),
    ...(remote === undefined ? [] : [{ way: "remote", remote } as const]),
    ...packaged(server, "pypi"),
    ...packaged(server, "oci"),
  ];
}
