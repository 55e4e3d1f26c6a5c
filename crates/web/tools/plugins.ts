import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

/** Ships the character maps and fonts that a PDF may use without embedding them. */
export function pdfResources(): Plugin {
  const library = "node_modules/pdfjs-dist";
  const { version } = JSON.parse(readFileSync(join(library, "package.json"), "utf8")) as { version: string };
  return {
    name: "pdf-resources",
    generateBundle() {
      for (const folder of ["cmaps", "standard_fonts"]) {
        for (const name of readdirSync(join(library, folder))) {
          const source = readFileSync(join(library, folder, name));
          this.emitFile({ type: "asset", fileName: `assets/pdf-${version}/${folder}/${name}`, source });
        }
      }
    },
  };
}

/** Writes a `.gz` beside each text file, so that the server never compresses. */
export function precompress(): Plugin {
  return {
    name: "precompress",
    writeBundle({ dir = "dist" }, bundle) {
      for (const name of Object.keys(bundle).filter((name) => /\.(m?js|css|html)$/.test(name))) {
        writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
      }
    },
  };
}
