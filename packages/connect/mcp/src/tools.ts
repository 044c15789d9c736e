import { createTool, type ToolDefinition, type ToolExecution } from '@dsh/tools'
import { takeHead, isRecord, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { requireApproval } from './consent.ts'
import { toBlocks, CONTENT_OUTPUT, readContent, formatText, type Content } from './content.ts'
import { McpError } from './index.ts'
import { fetchAllPages, type ServerTool } from './catalog.ts'
import { AnyResult } from './results.ts'
import type { Server } from './server.ts'

const MAX_ERROR_LENGTH = 8000
const RESOURCES = 'mcp_resources'

export const CONTENT = {
  schema: z.object({ text: z.string(), images: z.array(z.unknown()).optional(), structured: z.unknown().optional() }),
  render: (_: unknown, content: object) => toBlocks(content as Content),
}

export function createServerTool(ctx: Context, server: Server, tool: ServerTool): ToolDefinition {
  const { name, description, parameters } = tool
  return {
    name,
    description,
    parameters,
    acceptsRawIntegers: true,
    output: CONTENT_OUTPUT,
    checkArguments: (args) => checkArgumentNames(tool, args),
    // Calls that may request approval run serially, so that a session-wide approval covers the next call.
    isConcurrencySafe: () => tool.isReadOnly && server.isToolAllowed(tool.originalName),
    execute: (args, exec) => callTool(ctx, exec, server, tool, args as Record<string, unknown>),
    presentCall: (args) => ({ card: 'generic', title: `${server.name}: ${tool.originalName}`, rawInput: args }),
  }
}

/** Checks top-level argument names. The server validates the values. */
export function checkArgumentNames({ parameters }: ServerTool, args: unknown): string | undefined {
  const {
    properties,
    required = [],
    additionalProperties,
  } = parameters as { properties: object; required?: string[]; additionalProperties?: unknown }
  const names = isRecord(args) ? Object.keys(args) : []
  const missing = required.filter((name) => !names.includes(name))
  const forbidden = additionalProperties === false ? names.filter((name) => !Object.hasOwn(properties, name)) : []
  return (
    [...missing.map((name) => `${name} is required`), ...forbidden.map((name) => `${name} is not allowed`)].join(
      '; ',
    ) || undefined
  )
}

export async function callTool(
  ctx: Context,
  exec: ToolExecution,
  server: Server,
  tool: ServerTool,
  args: Record<string, unknown>,
): Promise<Content> {
  await requireApproval(ctx, exec, server, tool)
  const result = await server.withClient(exec.signal, (client, options) =>
    client.request({ method: 'tools/call', params: { name: tool.originalName, arguments: args } }, AnyResult, {
      ...options,
      onprogress({ progress, total, message = `${progress}${total ? ` of ${total}` : ''}` }) {
        exec.progress(`${toSingleLine(server.secrets.redact(message), 200)}\n`)
      },
    }),
  )
  const content = await readContent(ctx, server, result.content, result.structuredContent)
  if (result.isError)
    throw new McpError('MCP_FAILED', takeHead(formatText(content), MAX_ERROR_LENGTH) || 'the tool failed')
  return content
}

export function createResourcesTool(ctx: Context, servers: Server[]): ToolDefinition {
  return createTool({
    name: RESOURCES,
    description: 'Read a resource of an MCP server. Without uri, list its resources and URI templates.',
    parameters: z.object({ server: z.enum(servers.map(({ name }) => name)), uri: z.string().optional() }),
    output: CONTENT,
    async execute({ server: name, uri }, exec) {
      const server = servers.find((candidate) => candidate.name === name)!
      await requireApproval(ctx, exec, server, {
        name: `mcp__${name}__${RESOURCES}`,
        originalName: RESOURCES,
        isReadOnly: true,
      })
      if (!uri) return { text: await listResources(server, exec.signal) }
      const { contents } = await server.withClient(exec.signal, (client, options) =>
        client.request({ method: 'resources/read', params: { uri } }, AnyResult, options),
      )
      return readContent(ctx, server, contents)
    },
    presentCall: ({ server, uri }) => ({ card: 'generic', title: `${server}: ${uri || 'resources'}` }),
  })
}

async function listResources(server: Server, signal: AbortSignal): Promise<string> {
  const lists = await server.withClient(signal, (client, options) =>
    Promise.all([
      fetchAllPages(client, 'resources/list', 'resources', options),
      fetchAllPages(client, 'resources/templates/list', 'resourceTemplates', options),
    ]),
  )
  const lines = lists.flat().map(({ uri, uriTemplate, name, description }) => {
    const fields = [uri ?? uriTemplate, description ?? name].filter((field) => typeof field === 'string')
    return toSingleLine(server.secrets.redact(fields.join(' - ')), 1000)
  })
  return lines.join('\n') || 'The server has no resources.'
}
