import { ExitError, parseOptions } from '@dsh/boot'
import type { StorageDomain, StoredDomain } from '@dsh/storage-domain'
import { createUsageError, requireService, printJson, printTable, type Invocation } from './command.ts'

export const help = `Usage: dsh storage list [--json]
       dsh storage move <domain> <backend> [--replace]

"list" shows the data that plugins have stored, and the backend that holds it, such as json or sqlite.
"move" migrates a domain to another backend, and prints the route to add. If it is interrupted, run it again.
--replace discards other data of that domain on the target.
`

const OPTIONS = { json: { type: 'boolean' }, replace: { type: 'boolean' } } as const

export async function executeCommand(invocation: Invocation): Promise<void> {
  const { values, positionals } = parseOptions(invocation.launch.args, OPTIONS, (message) =>
    createUsageError('storage', message),
  )
  const [subcommand = 'list', ...names] = positionals
  if (subcommand !== 'list' && subcommand !== 'move')
    throw createUsageError('storage', 'The subcommands are list and move.')
  const invalidOption = subcommand === 'list' ? 'replace' : 'json'
  if (values[invalidOption]) throw createUsageError('storage', `"${subcommand}" has no option "--${invalidOption}".`)
  if (subcommand === 'list' && names.length) throw createUsageError('storage', '"list" takes no arguments.')
  if (subcommand === 'move' && names.length !== 2)
    throw createUsageError('storage', '"move" takes a domain and a backend.')

  const domains = await startStorage(invocation)
  if (subcommand === 'move') return moveDomain(domains, names[0]!, names[1]!, values.replace ?? false)
  const stored = await domains.list()
  if (values.json) printJson(stored)
  else if (stored.length)
    printTable([['DOMAIN', 'BACKEND', 'VERSION', 'RECORDS', 'LOCATION'], ...stored.map(formatRow)])
  else process.stdout.write('Nothing is stored.\n')
}

async function startStorage({ start }: Invocation): Promise<StorageDomain> {
  try {
    return requireService(await start(), 'storageDomain')
  } catch (error) {
    // A plugin that opens its domain at start-up fails on the routing mismatch that this command would fix.
    if (error instanceof ExitError && error.message.includes('dsh storage move'))
      error.message += '\nAdd --safe-mode to run this command without that plugin.'
    throw error
  }
}

function formatRow(domain: StoredDomain): string[] {
  const { name, backend, route } = domain
  const backendLabel = backend === route ? backend : `${backend} (routed to ${route})`
  if ('error' in domain) return [name, backendLabel, '?', '?', domain.error]
  return [name, backendLabel, String(domain.version), String(domain.records), domain.location]
}

async function moveDomain(domains: StorageDomain, name: string, backend: string, replace: boolean): Promise<void> {
  const from = await domains.move(name, backend, { replace })
  const lines = [from ? `Moved ${name} from ${from} to ${backend}.` : `${name} is already on ${backend}.`]
  if (domains.getRoute(name) !== backend) {
    // A patch replaces a row's entire config, so the existing routes are repeated.
    const routes = Object.entries({ ...domains.routing.routes, [name]: backend })
    lines.push(
      'It will not open until it is routed there. Put this in $DSH_HOME/cordis.patch.yml, and restart dsh:\n',
      '- id: storage-domain',
      '  config:',
      `    backend: ${domains.routing.backend}`,
      '    routes:',
      ...routes.map(([domain, route]) => `      ${domain}: ${route}`),
    )
  }
  process.stdout.write(`${lines.join('\n')}\n`)
}
