/** The part of npm's resolver that is used. Its published types are three major versions behind. */
declare module "@npmcli/arborist" {
  export interface Edge {
    name: string;
    spec: string;
    type: "prod" | "optional" | "peer" | "peerOptional";
    to: Node | null;
  }

  export interface Node {
    /** Such as `node_modules/a/node_modules/b`. */
    location: string;
    packageName: string;
    version: string;
    package: { bundleDependencies?: string[] };
    edgesOut: Map<string, Edge>;
    inventory: Map<string, Node>;
    /** Optional, and it or something that it needs could not be had. */
    inert: boolean;
    isLink: boolean;
    hasShrinkwrap: boolean;
    errors: Error[];
  }

  export default class Arborist {
    constructor(options: object);
    buildIdealTree(): Promise<Node>;
  }
}
