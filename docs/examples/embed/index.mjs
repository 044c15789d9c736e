// Runs two tasks concurrently in this process. A replay script replaces the model, so no API key is needed.
import { start } from 'dsh'

const model = `replay/${import.meta.dirname}/script.yml`
const dsh = await start()
try {
  const [supervised, unattended] = await Promise.all([
    dsh.run('Leave a note', {
      model,
      permissions: { mode: 'read-only' },
      limits: { maxSteps: 10, timeoutMs: 60_000 },
      onEvent: (event) => event.type === 'tool-call' && console.log(`calling ${event.name}`),
      approve: ({ tool }) => tool === 'write',
    }),
    // Without `approve`, the same write is denied.
    dsh.run('Leave a note', { model, permissions: { mode: 'read-only' } }),
  ])
  for (const { reason, text, error } of [supervised, unattended]) console.log(`${reason}: ${error?.message ?? text}`)
} finally {
  await dsh.close()
}
