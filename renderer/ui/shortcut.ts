/** Only labels: the application menu owns the accelerators. */
export interface Shortcut {
  key: string;
  shift?: boolean;
}

export function shortcutLabel({ key, shift }: Shortcut): string {
  if (window.plugseal.platform === "darwin") {
    return `${shift ? "⇧" : ""}⌘${key}`;
  }
  return `Ctrl+${shift ? "Shift+" : ""}${key}`;
}
