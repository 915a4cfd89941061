"use client";

import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { remember } from "./remember";
import { THEME_COOKIE, THEMES, type Theme } from "./theme";

const LABELS: Record<Theme, string> = { system: "Follow the system", light: "Light", dark: "Dark" };

export function ThemeMenu({ initial }: { initial: Theme }): ReactNode {
  const [current, setCurrent] = useState(initial);

  function choose(theme: Theme): void {
    setCurrent(theme);
    document.documentElement.dataset.theme = theme;
    remember(`${THEME_COOKIE}=${theme}`);
  }

  return (
    <Menu align="end" trigger={<IconButton icon={current === "dark" ? "moon" : "sun"} label="Theme" />}>
      {THEMES.map((theme) => (
        <MenuItem key={theme} current={theme === current} onSelect={() => choose(theme)}>
          {LABELS[theme]}
        </MenuItem>
      ))}
    </Menu>
  );
}
