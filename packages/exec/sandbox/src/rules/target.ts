/** What a permission rule is matched against. */
export type RuleTarget =
  /** With `leavesSandbox`, allow rules in Claude Code's files are ignored: they were not written to lift this sandbox. */
  | { kind: 'command'; command: string; leavesSandbox?: boolean }
  | { kind: 'read' | 'edit'; path: string }
  | { kind: 'host'; host: string; port?: number }
  | { kind: 'tool'; name: string }
