import { Blocks, BookOpen, type LucideIcon } from "lucide-react";
import type { ExtensionKind } from "../../shared/extension.ts";

export const KINDS: Record<ExtensionKind, { title: string; icon: LucideIcon }> = {
  skill: { title: "Skills", icon: BookOpen },
  plugin: { title: "Plugins", icon: Blocks },
};
