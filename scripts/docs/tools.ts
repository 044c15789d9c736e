import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Schema } from '../../apps/cli/src/schema-fields.ts'
import { boot, composeLayers, walkRows, type Layer } from '../../packages/boot/boot/src/index.ts'
import type { ToolDefinition } from '../../packages/core/tools/src/index.ts'
import { renderCode, renderCodeList, renderFieldTable, renderPage } from './markdown.ts'
import type { Module } from './modules.ts'

type Registered = Pick<ToolDefinition, 'name' | 'description' | 'parameters'>

export async function renderToolsPage(
  modules: Module[],
  files: Record<string, string>,
  base: Layer[],
): Promise<string> {
  const owners = modules.filter(
    ({ plugin, sources }) => plugin && sources.some(({ text }) => /\btools\.register(Runner)?\(/.test(text)),
  )
  const registered = await collectRegisteredTools(owners, files, base)
  const sections = owners.flatMap(({ name, rows, sources }) => {
    const tools = registered.get(name) ?? []
    const others = sources
      .flatMap((source) => source.tools)
      .filter((tool) => !tools.some((registeredTool) => registeredTool.name === tool.name))
    const ids = renderCodeList(rows.map(({ fields }) => fields.id))
    const origin = `Registered by ${renderCode(name)}${ids && ` (row ${ids})`}.`
    if (!tools.length && !others.length)
      return [`## Tools of ${renderCode(name)}`, `${origin} The tools are determined at run time.`]
    return [
      ...tools.flatMap((tool) => [
        ...renderHeading(tool, origin),
        renderFieldTable('Parameter', tool.parameters as Schema),
      ]),
      ...others.flatMap((tool) => renderHeading(tool, `${origin} Not registered with the base bundle alone.`)),
    ]
  })
  return renderPage(
    'Tool schemas',
    'Every built-in tool, with the description and parameters that the model receives. [Tools](../tools.md) describes their behaviour.',
    ...sections,
  )
}

const renderHeading = ({ name, description }: { name: string; description?: string }, origin: string): string[] => [
  `## ${renderCode(name)}`,
  origin,
  description?.replaceAll(/^/gm, '> ') ?? '',
]

/** Starts each plugin with the base bundle's services in an empty home, and records the tools that it registers. */
async function collectRegisteredTools(
  owners: Module[],
  files: Record<string, string>,
  base: Layer[],
): Promise<Map<string, Registered[]>> {
  const rows = composeLayers(base).rows.filter(({ fields }) => !owners.some(({ name }) => name === fields.name))
  for (const { fields } of walkRows(rows)) {
    // Enable disabled rows, because a tool may need their service. Keep conditions, which select among providers.
    const shouldEnable = fields.disabled === true || fields.id === 'code-runtime'
    Object.assign(fields, { optional: true, disabled: !shouldEnable && fields.disabled })
  }
  const inserted = owners.map(({ name, rows: [row] }) => ({
    ...row?.fields,
    id: name,
    name,
    optional: true,
    disabled: false,
  }))
  rows.push(
    ...composeLayers([{ name: 'docs', kind: 'overlay', patch: { file: 'docs', value: [{ insert: inserted }] } }]).rows,
  )

  const home = mkdtempSync(join(tmpdir(), 'dsh-docs-'))
  const launch = { profile: 'docs', args: [], cwd: home, home, version: '0', app: () => () => {} }
  const modules = Object.entries(files).map(([name, file]) => [name, () => import(pathToFileURL(file).href)] as const)
  const registered = new Map<string, Registered[]>()
  try {
    const tree = await boot({ rows, modules: Object.fromEntries(modules), launch, log() {} })
    const { loader, tools } = tree.ctx
    // Cordis does not expose the owner of a registration, so unload each row and record the removed tools.
    for (const { name } of owners) {
      const before = tools.schemas()
      await loader.unload(name)
      const removedTools = before.filter((tool) => !tools.get(tool.name))
      registered.set(name, removedTools)
      await loader.applyEntries(loader.rows)
    }
    await tree.dispose()
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
  return registered
}
