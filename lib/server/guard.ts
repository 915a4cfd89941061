import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { type Access, isLoopback, nameIn } from "./access";
import { cookie, readCookie } from "./cookies";

export type Ruling =
  | { type: "allow" }
  /** A health probe without the token: it may learn whether the server is ready, and no more. */
  | { type: "probe" }
  | { type: "refuse"; status: number; message: string }
  /** The token came in the address. It moves to a cookie, and so stays out of links that get shared. */
  | { type: "sign-in"; location: string; cookie: string };

const refuse = (status: number, message: string): Ruling => ({ type: "refuse", status, message });

/** A page elsewhere can point a name of its own at this address, but cannot choose the `Host` that is sent. */
function isOwnHost(request: IncomingMessage, access: Access): boolean {
  const name = nameIn(request.headers.host ?? "");
  if (name === undefined) return false;
  const arrivedOn = request.socket.localAddress?.replace(/^::ffff:/, "");
  return isLoopback(name) || name === arrivedOn || access.names.includes(name);
}

function isOwnOrigin({ headers, method }: IncomingMessage, access: Access): boolean {
  if (headers.origin === undefined) {
    const foreign = headers["sec-fetch-site"] === "cross-site" || headers["sec-fetch-site"] === "same-site";
    return !foreign || (method === "GET" && headers["sec-fetch-dest"] === "document");
  }
  if (!URL.canParse(headers.origin)) return false;
  const { host, hostname } = new URL(headers.origin);
  return host === headers.host?.toLowerCase() || access.proxiedNames.includes(hostname);
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

function matches(given: string | null | undefined, secret: string): boolean {
  return typeof given === "string" && timingSafeEqual(digest(given), digest(secret));
}

function checkToken({ headers, method, socket }: IncomingMessage, url: URL, token: string): Ruling {
  const cookieName = `podfit-pass-${socket.localPort}`;
  const pass = digest(token).toString("base64url");
  if (method === "GET" && matches(url.searchParams.get("token"), token)) {
    if (url.pathname.startsWith("/api/")) return { type: "allow" };
    url.searchParams.delete("token");
    // Two leading slashes would name another host.
    const location = url.pathname.replace(/^\/+/, "/") + url.search;
    return { type: "sign-in", location, cookie: cookie(cookieName, pass, headers["x-forwarded-proto"] === "https") };
  }
  const bearer = /^Bearer (.+)$/i.exec(headers.authorization ?? "")?.[1];
  if (matches(bearer, token) || matches(readCookie(headers.cookie, cookieName), pass)) return { type: "allow" };
  if (url.pathname === "/api/health") return { type: "probe" };
  return refuse(401, "This server needs its token. Add ?token=… to the address, or send Authorization: Bearer ….");
}

/** Every request passes here before anything else sees it. */
export function guard(request: IncomingMessage, access: Access): Ruling {
  if (!isOwnHost(request, access)) {
    return refuse(
      403,
      "podfit does not answer to this host name. If it is yours, start podfit with --allow-host NAME.",
    );
  }
  if (!isOwnOrigin(request, access)) return refuse(403, "podfit does not answer requests from other sites.");
  const address = `http://podfit${request.url}`;
  if (!request.url?.startsWith("/") || !URL.canParse(address)) return refuse(400, "The address is not valid.");
  return access.token === undefined ? { type: "allow" } : checkToken(request, new URL(address), access.token);
}
