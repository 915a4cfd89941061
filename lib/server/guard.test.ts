import { describe, expect, it } from "vitest";
import { accessFor, isLoopback } from "./access";
import { guard } from "./guard";

const TOKEN = "a-token-that-is-long-enough";
const own = accessFor({ host: "127.0.0.1" });
const shared = accessFor({ host: "0.0.0.0", token: TOKEN, allowHost: ["Podfit.example.test"] });

function rule(access, headers, url = "/api/report", method = "GET") {
  const socket = { localAddress: "::ffff:192.0.2.7", localPort: 7634 };
  return guard({ url, method, socket, headers: { host: "localhost:7634", ...headers } }, access);
}

describe("Host", () => {
  it.each(["localhost", "LOCALHOST:80", "127.0.0.1:7634", "[::1]:7634", "192.0.2.7:7634"])("accepts %s", (host) => {
    expect(rule(own, { host })).toEqual({ type: "allow" });
  });

  it.each([
    "other.test",
    "localhost.other.test",
    "127.0.0.1.other.test:7634",
    "localhost:7634@other.test",
    "other.test@localhost",
    "192.0.2.8",
    "",
    undefined,
  ])("refuses %s, even with the token", (host) => {
    expect(rule(own, { host })).toMatchObject({ status: 403 });
    expect(rule(shared, { host, authorization: `Bearer ${TOKEN}` })).toMatchObject({ status: 403 });
  });
});

describe("Origin", () => {
  it.each(["http://other.test", "http://localhost:9", "null", "http://localhost:7634.other.test"])(
    "refuses %s",
    (origin) => {
      expect(rule(own, { origin }, "/api/source", "POST")).toMatchObject({ status: 403 });
    },
  );

  it("accepts its own, and a declared name that a proxy took out of Host", () => {
    expect(rule(own, { origin: "http://localhost:7634" }).type).toBe("allow");
    expect(rule(shared, { origin: "https://podfit.example.test", authorization: `Bearer ${TOKEN}` }).type).toBe(
      "allow",
    );
  });

  it("lets another site link to a page, but not load anything", () => {
    const from = (dest) => ({ "sec-fetch-site": "cross-site", "sec-fetch-dest": dest });
    expect(rule(own, from("document"), "/").type).toBe("allow");
    expect(rule(own, from("script"))).toMatchObject({ status: 403 });
  });
});

describe("token", () => {
  it("is needed for everything but a bare health probe", () => {
    for (const url of ["/", "/api/events", "/api/health/../report", "//x/api/health", "/?token=", "/?token=wrong"]) {
      expect(rule(shared, {}, url), url).toMatchObject({ status: 401 });
    }
    expect(rule(shared, { authorization: "Bearer wrong" })).toMatchObject({ status: 401 });
    expect(rule(shared, {}, "/api/health").type).toBe("probe");
  });

  it("moves from the address to a cookie that does not hold it", () => {
    const { location, cookie } = rule(shared, {}, `/?row=a&token=${TOKEN}`);
    expect(location).toBe("/?row=a");
    expect(cookie).toContain("HttpOnly");
    expect(cookie).not.toContain(TOKEN);
    expect(rule(shared, { cookie: `other=1; ${cookie.split(";")[0]}` }).type).toBe("allow");
  });

  it("never sends the browser to another host", () => {
    expect(rule(shared, {}, `//other.test/?token=${TOKEN}`).location).toBe("/other.test/");
  });
});

describe("access", () => {
  it.each(["0.0.0.0", "::", "192.0.2.7", "127.example.test"])("makes a token for %s", (host) => {
    expect(isLoopback(host)).toBe(false);
    expect(accessFor({ host })).toMatchObject({
      shared: true,
      tokenIsNew: true,
      token: expect.stringMatching(/.{32}/),
    });
  });

  it("makes one for loopback too, once other names lead to it", () => {
    expect(own.token).toBeUndefined();
    expect(accessFor({ host: "::1", allowHost: ["podfit.example.test"] }).tokenIsNew).toBe(true);
  });

  it("goes without only behind a declared proxy", () => {
    expect(accessFor({ host: "0.0.0.0", authProxy: true })).toMatchObject({ shared: true, token: undefined });
  });

  it("refuses a weak token and a name that is not one", () => {
    expect(() => accessFor({ host: "0.0.0.0", token: "" })).toThrow(/16 characters/);
    expect(() => accessFor({ host: "0.0.0.0", allowHost: ["https://x.test"] })).toThrow(/takes a name/);
  });
});
