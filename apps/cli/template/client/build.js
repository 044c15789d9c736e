import { build } from 'esbuild'

// Packages stay imports: dsh supplies @dsh/*, cordis and zod, and any other goes in "dependencies".
await build({
  entryPoints: ['src/index.ts', 'src/stats.ts'],
  outdir: 'lib',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node26',
})

// The client plugin is one script that registers a factory. It bundles everything that the page does not supply.
await build({
  entryPoints: ['client/index.tsx'],
  outfile: 'lib/client.js',
  bundle: true,
  external: ['react', 'react-dom', 'cordis', '@dsh/client-runtime', '@dsh/ui-kit'],
  format: 'cjs',
  target: 'es2023',
  minify: true,
  banner: { js: `window.__ModuleLoader__.load({ id: 'my-package', factory(require) { const module = {};` },
  footer: { js: 'return module.exports } })' },
})
