// Adds a tab next to the chat that lists the session's prompts.
window.__ModuleLoader__.load({
  id: 'outline-panel',
  factory(require) {
    const { createElement: h } = require('react')
    const { useConversation } = require('@dsh/client-runtime')
    const { EmptyState } = require('@dsh/ui-kit')

    function Outline({ sessionId }) {
      const prompts = useConversation(sessionId, ({ items }) => items).filter(({ kind }) => kind === 'user')
      if (!prompts.length) return h(EmptyState, { title: 'No prompts yet' })
      const style = { margin: 'var(--dsh-space-6)', overflow: 'auto' }
      const rows = prompts.map(({ index, text }) => h('li', { key: index }, text))
      return h('ol', { 'aria-label': 'Outline', style }, rows)
    }

    return {
      inject: ['slots'],
      apply(ctx) {
        ctx.slots.register({ name: 'conversation.view', id: 'outline', order: 40, label: 'Outline' }, Outline)
      },
    }
  },
})
