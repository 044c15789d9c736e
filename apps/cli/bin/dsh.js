#!/usr/bin/env node
// CommonJS with old syntax: it starts faster than ESM, and an unsupported Node can still run the version check.
if (parseInt(process.versions.node) < 26) {
  console.error(`dsh: Node 26 or later is required, and this is ${process.version}.`)
  process.exit(2)
}

const main = `${__dirname}/../dist/main.cjs`
if (!require('node:fs').existsSync(main)) {
  console.error('dsh: this checkout is not built. Run "npm run setup" in it.')
  process.exit(2)
}
// dsh executes the bytecode in this cache, so the default is not under /tmp, which sandboxed commands can write.
require(main)(process.env.DSH_COMPILE_CACHE || `${require('node:os').homedir()}/.cache/dsh/compiled`)
