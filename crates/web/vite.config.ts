import { defineConfig } from "vite";
import { pdfResources, precompress } from "./tools/plugins.ts";

export default defineConfig({
  plugins: [pdfResources(), precompress()],
  build: {
    // The content security policy allows no `data:` address.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
    reportCompressedSize: false,
    // Libraries say "use client" for the sake of server rendering, which the studio does not do.
    rolldownOptions: {
      onLog: (level, log, report) => {
        if (log.code !== "MODULE_LEVEL_DIRECTIVE") report(level, log);
      },
    },
  },
  // The server compares Origin with Host, so the proxy must change neither.
  server: { proxy: { "/api/": { target: process.env.STUDIO_API ?? "http://127.0.0.1:7878", changeOrigin: false } } },
});
