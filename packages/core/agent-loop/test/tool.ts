export const createTestTool = (name, execute, overrides) => ({
  name,
  description: name,
  parameters: { type: 'object' },
  output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
  execute,
  ...overrides,
})
