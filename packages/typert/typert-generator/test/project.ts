import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { createTempDirectory } from '@dsh/testkit'
import { generateArtefacts } from '@dsh/typert-generator'

export const MODULES = fileURLToPath(new URL('../../../../node_modules', import.meta.url))

export const manifest = {
  name: 'notes',
  type: 'module',
  exports: {
    '.': './src/index.ts',
    './typert': './generated/typert.host.js',
    './remote': './generated/typert.remote-client.js',
  },
}

const compilerOptions = {
  target: 'es2023',
  lib: ['esnext', 'dom'],
  types: [],
  module: 'preserve',
  moduleResolution: 'bundler',
  allowImportingTsExtensions: true,
  strict: true,
  skipLibCheck: true,
  noEmit: true,
}

/** A module with the service `notes`. Its `members` start on line 5, and `rest` follows the class. */
export const createServiceSource = (members, rest = '') => `import type { Json } from '@dsh/util'
import { Remote, RemoteScope, TypertRemoteService, type TypertLookup } from '@dsh/typert-protocol'
export default class Notes extends TypertRemoteService {
  constructor(ctx: import('cordis').Context) { super(ctx, 'notes') }
${members}
}
${rest}`

export function linkModules(dir, names) {
  for (const name of names) {
    mkdirSync(dirname(join(dir, 'node_modules', name)), { recursive: true })
    symlinkSync(realpathSync(join(MODULES, name)), join(dir, 'node_modules', name), 'junction')
  }
}

/** A package outside the workspace. */
export function createProject(files, options = {}) {
  const dir = createTempDirectory({
    'package.json': JSON.stringify(manifest),
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, ...options }, include: ['src'] }),
    'tsconfig.client.json': JSON.stringify({ extends: './tsconfig.json', include: ['client'] }),
    'client/index.ts': 'export {}',
    ...files,
  })
  linkModules(dir, ['typescript', 'zod', 'cordis', '@dsh/util', '@dsh/typert-protocol'])
  return {
    dir,
    generate: () =>
      generateArtefacts({
        packages: [dir],
        host: join(dir, 'tsconfig.json'),
        client: join(dir, 'tsconfig.client.json'),
      }),
    load: (file) => import(pathToFileURL(join(dir, file)).href),
  }
}
