// A minimal agent loop that echoes the prompt without a model. It implements only the methods that headless mode calls.
export const inject = ['agents', 'sessions']

export function apply(ctx) {
  async function createAgent(session) {
    const agent = { id: session.id, session, ctx, status: 'idle', options: {}, cancel() {}, async whenIdle() {} }
    agent.followup = (message) => {
      const turn = session.events.filter(({ type }) => type === 'turn/start').length + 1
      const content = [{ type: 'text', text: `echo: ${message.content[0].text}` }]
      const reply = { id: `reply-${turn}`, role: 'assistant', content, source: { kind: 'plugin', plugin: 'echo' } }
      session.append('turn/start', { turn })
      session.append('user/message', message, { surfaceOp: 'append' })
      session.append('assistant/message', { turn, step: 1, message: reply }, { surfaceOp: 'append' })
      session.append('turn/end', { turn, reason: { kind: 'completed' } })
    }
    return { agent, dispose: () => ctx.sessions.flush(session) }
  }

  ctx.agents.setFactory({
    create: (options) => createAgent(ctx.sessions.create(options.sessionId, options)),
    resume: async ({ resumeSessionId }) => createAgent(await ctx.sessions.resume(resumeSessionId)),
  })
}
