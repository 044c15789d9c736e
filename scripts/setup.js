// `npm run setup`; with --package, the step that npm runs before it packs or installs from git.
import { ensureBuilt } from './ensure-built.js'

const isPackaging = process.argv.includes('--package')
// pnpm runs that step after each install, including the one that set-up itself starts.
const isPnpmInstall = isPackaging && process.env.npm_config_user_agent?.startsWith('pnpm')
if (!isPnpmInstall) ensureBuilt({ clean: isPackaging })
