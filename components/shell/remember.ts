const YEAR_SECONDS = 365 * 24 * 3600;

/** Keeps a `name=value` preference. Unlike local storage, a cookie holds whatever port podfit gets next time. */
export function remember(preference: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `${preference}; path=/; max-age=${YEAR_SECONDS}; samesite=strict`;
}
