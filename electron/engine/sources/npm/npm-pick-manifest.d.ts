declare module "npm-pick-manifest" {
  /** Throws when no version fits. */
  export default function pickManifest<Manifest>(
    packument: { versions?: Record<string, Manifest> },
    wanted: string,
    options?: { nodeVersion?: string | null; before?: Date },
  ): Manifest;
}
