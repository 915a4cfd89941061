import type { NextConfig } from "next";

// Next leaves tsconfig.json alone because that file has a "references" key.
const config: NextConfig = {
  output: "standalone",
  distDir: process.env.PODFIT_NEXT_DIR ?? ".next",
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**"] },
  images: { unoptimized: true },
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // Each page's code is loaded when it is first asked for, so that the server starts sooner.
    preloadEntriesOnStart: false,
    // Most builds are an install's only one, and nothing reads the server's source maps.
    turbopackFileSystemCacheForBuild: false,
    turbopackSourceMaps: false,
  },
  agentRules: false,
  poweredByHeader: false,
  devIndicators: false,
  logging: false,
  allowedDevOrigins: ["127.0.0.1"],
};

export default config;
