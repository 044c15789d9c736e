// `npm start`. dsh runs in this process, so signals and the exit code need no forwarding.
import { ensureBuilt } from './ensure-built.js'

ensureBuilt()
// npm runs scripts from the package's root.
process.chdir(process.env.INIT_CWD ?? '.')
if (process.argv.length === 2) process.argv.push('web')
await import('../apps/cli/bin/dsh.js')
