import { build } from 'esbuild'

// Packages stay imports: dsh supplies @dsh/*, cordis and zod, and any other goes in "dependencies".
await build({
  entryPoints: ['src/index.ts'],
  outdir: 'lib',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node26',
})
