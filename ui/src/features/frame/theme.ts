import { useLayoutEffect } from "react";
import type { Theme } from "../../api/bindings";

export function useTheme(theme: Theme) {
  useLayoutEffect(() => {
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const system = systemIsDark.matches ? "dark" : "light";
      document.documentElement.dataset.theme = theme === "system" ? system : theme;
    };
    apply();
    systemIsDark.addEventListener("change", apply);
    return () => systemIsDark.removeEventListener("change", apply);
  }, [theme]);
}
