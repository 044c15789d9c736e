import { join } from 'node:path'
import { generateArtefacts, type Generated } from '../packages/typert/typert-generator/src/index.ts'
import { listPackages, ROOT } from './workspace.ts'

/** A full Typert run over the workspace. */
export function generateWorkspace(): Promise<Generated[]> {
  return generateArtefacts({
    packages: listPackages().map(({ directory }) => directory),
    host: join(ROOT, 'tsconfig.host.json'),
    client: join(ROOT, 'tsconfig.client.json'),
  })
}
