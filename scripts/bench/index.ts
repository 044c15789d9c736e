// `npm run bench`, or `npm run bench -- sessions` for some groups.
import { cpus } from 'node:os'
import { generateWorkspace } from '../typert.ts'
import { benchAcp } from './acp.ts'
import { benchAgent } from './agent.ts'
import { benchBatch } from './batch.ts'
import { benchCli } from './cli.ts'
import { sampleMedian, reportResult, measureDuration } from './measure.ts'
import { benchRewind } from './rewind.ts'
import { benchSessions } from './sessions.ts'
import { benchStorage } from './storage.ts'
import { benchTools } from './tools.ts'
import { benchTui } from './tui.ts'
import { benchWeb } from './web.ts'

const GROUPS = new Map([
  ['agent', benchAgent],
  ['acp', benchAcp],
  ['batch', benchBatch],
  ['cli', benchCli],
  ['sessions', benchSessions],
  ['rewind', benchRewind],
  ['storage', benchStorage],
  ['tools', benchTools],
  ['tui', benchTui],
  ['web', benchWeb],
  [
    'typert',
    async () => reportResult('Full Typert run', await sampleMedian(3, () => measureDuration(generateWorkspace))),
  ],
])

const selectedGroups = process.argv.length > 2 ? process.argv.slice(2) : [...GROUPS.keys()]
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians.`)
for (const name of selectedGroups) {
  const group = GROUPS.get(name)
  if (!group) throw new Error(`Unknown group "${name}". Available groups: ${[...GROUPS.keys()].join(', ')}.`)
  await group()
}
