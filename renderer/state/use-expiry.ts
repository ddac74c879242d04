import { useEffect } from "react";

/** Calls `expire` when the preview's time is up. Pass no preview while it cannot expire. */
export function useExpiry(preview: { expiresAt: number } | undefined, expire: () => void): void {
  useEffect(() => {
    const timer = preview && setTimeout(expire, preview.expiresAt - Date.now());
    return (): void => clearTimeout(timer);
  }, [preview, expire]);
}
