import { transform } from 'esbuild'

/** A Rolldown and Vitest plugin. Their compiler does not lower standard decorators, which Node does not support. */
export const lowerDecorators = {
  name: 'lower-decorators',
  enforce: 'pre' as const,
  transform: {
    filter: { id: /\.ts$/, code: /^\s*@[A-Za-z_$]/m },
    async handler(source: string, id: string) {
      const { code, map } = await transform(source, {
        loader: 'ts',
        target: 'es2023',
        sourcefile: id,
        sourcemap: true,
        tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
      })
      return { code, map }
    },
  },
}
