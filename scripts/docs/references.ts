import type { Row } from '../../packages/boot/boot/src/index.ts'
import { renderCode, renderCodeList, renderFieldTable, renderLink, renderPage, renderTable } from './markdown.ts'
import type { Module, Unit } from './modules.ts'
import { type Declaration, findCaptures } from './source.ts'

export const EVENTS_PAGE = 'docs/reference/events.md'

export function renderRowsPage(modules: Module[]): string {
  const sections = modules
    .filter(({ plugin }) => plugin)
    .flatMap(({ name, rows, provides, injects, config }) => {
      const facts = [
        ['Rows', rows.map(describeRow).join(', ') || 'none; insert a row to enable the plugin'],
        ['Provides', renderCodeList(provides)],
        ['Injects', renderCodeList(injects)],
      ]
      const list = facts.flatMap(([label, fact]) => (fact ? `- ${label}: ${fact}` : []))
      return [`## ${renderCode(name)}`, list.join('\n'), config ? renderFieldTable('Key', config) : '']
    })
  return renderPage(
    'Rows and their config',
    'Every built-in plugin, with its own config defaults. `dsh --profile <name> --explain <id>` also shows the values ' +
      'that bundles and your [patches](../configuration.md) set.',
    ...sections,
  )
}

function describeRow({ fields: { id, disabled }, layers: [bundle] }: Row): string {
  const state = disabled === true ? ', disabled by default' : disabled ? ', conditional' : ''
  return `${renderCode(id)} (${bundle!.replace('@dsh/', '')}${state})`
}

export function renderEventsPage(events: Declaration[], units: Unit[]): string {
  const subscriptions = units.map(({ name, sources }) => ({
    name,
    events: sources.flatMap(({ text }) => findCaptures(text, /\.(?:on|once)\(\s*'([^']+)'/g)),
  }))
  const sorted = events.toSorted((a, b) => (a.name < b.name ? -1 : 1))
  const getGroupName = ({ name }: Declaration) => name.split('/')[0]!
  const sections = [...new Set(sorted.map(getGroupName))].flatMap((group) => {
    const rows = sorted
      .filter((event) => getGroupName(event) === group)
      .map(({ name, signature, doc, file }) => [
        renderCode(name),
        renderCode(signature),
        doc,
        renderLink(EVENTS_PAGE, file),
        renderCodeList(subscriptions.flatMap((unit) => (unit.events.includes(name) ? unit.name : []))),
      ])
    return [`## ${group}`, renderTable(['Event', 'Listener', 'Description', 'Definition', 'Subscribers'], rows)]
  })
  return renderPage(
    'Events',
    'Subscribe with `ctx.on(name, listener)`. A listener that takes `next` is part of a waterfall: it returns its own ' +
      'result or that of `next()`. For the event types of the session log, see [Sessions](../sessions.md).',
    ...sections,
  )
}
