/** The displayable status of a server. It contains no secrets. */
export interface ServerStatus {
  name: string
  /** The program or the origin, without arguments or path. */
  target: string
  state: 'connecting' | 'ready' | 'failed' | 'disabled'
  problem?: string
  /** Warnings about ignored keys and omitted tools. */
  notes: string[]
  tools: { name: string; description: string; isAllowed: boolean }[]
  prompts: string[]
  hasResources: boolean
}

export interface McpStatus {
  servers: ServerStatus[]
  /** The error from reading the user's `mcpServers` file. */
  problem?: string
}
