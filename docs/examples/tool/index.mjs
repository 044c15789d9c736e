// A tool that counts words. `output.schema` validates its result. `parameters` is only sent to the model:
// to validate arguments as well, use `createTool` from @dsh/tools, as the tutorial does.
export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register({
    name: 'count_words',
    description: 'Count the words of a text.',
    parameters: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
    output: {
      schema: { type: 'integer' },
      // The content that the model receives. Other plugins receive the unrendered value.
      render: (_args, count) => [{ type: 'text', text: `Words: ${count}` }],
    },
    isConcurrencySafe: () => true,
    execute: ({ text }) => text.match(/\S+/g)?.length ?? 0,
  })
}
