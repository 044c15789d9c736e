import type { Plugin } from 'rolldown'
import { parseAst } from 'rolldown/parseAst'
import { Visitor } from 'rolldown/utils'

/** A module that Node loads natively, and that performs dynamic imports for the chunks. */
export const IMPORTER = {
  name: 'import.cjs',
  code: `module.exports = (specifier, options) => {
  // If the last stat call in this process was on a socket or a pipe, Node's resolver does not resolve symlinks,
  // and a linked package then cannot find its dependencies.
  require('node:fs').statSync(__filename, { throwIfNoEntry: false })
  return import(specifier, options)
}
`,
}

/** Code that is restored from bytecode cannot use `import()`, so each one becomes a call to the importer. */
export const routeImports: Plugin = {
  name: 'route-imports',
  renderChunk(code) {
    if (!code.includes('import(')) return null
    const starts: number[] = []
    new Visitor({ ImportExpression: ({ start }) => void starts.push(start) }).visit(parseAst(code))
    const call = `require('./${IMPORTER.name}')`
    return starts
      .sort((a, b) => b - a)
      .reduce((text, start) => text.slice(0, start) + call + text.slice(start + 'import'.length), code)
  },
}
