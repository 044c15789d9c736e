import { toSingleLine } from '@dsh/util'
import type { DynamicPlugin } from './index.ts'

export function formatStatus({ versions, running }: DynamicPlugin): string {
  const state = running ? `version ${running} of ${versions.length} is running` : 'not running'
  return `(${state}): ${toSingleLine(versions[(running ?? versions.length) - 1]!.description, 200)}`
}

/** Formats the plugin's status, code and output. */
export function formatReport(plugin: DynamicPlugin): string {
  const { name, versions, running, output } = plugin
  const displayedVersions = versions.filter(({ version }) => version === running || version === versions.length)
  return [
    `${name} ${formatStatus(plugin)}`,
    ...displayedVersions.map(({ version, code }) => `Version ${version}:\n${code}`),
    `Output:\n${output.join('\n') || 'none'}`,
  ].join('\n\n')
}
