/** A cookie, so that the server sends the right theme and nothing flashes. */
export const THEME_COOKIE = "podfit-theme";

export const THEMES = ["system", "light", "dark"] as const;

export type Theme = (typeof THEMES)[number];

export function themeOf(text: string | undefined): Theme {
  return THEMES.find((theme) => theme === text) ?? "system";
}
