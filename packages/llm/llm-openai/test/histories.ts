// Generates messages that a provider would reject without history repair.
import { createTextBlock } from '@dsh/llm'
import { freezeJson } from '@dsh/util'
import * as fc from 'fast-check'

export const text = fc.string({
  unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '\\ud83d', '😀', '\ud83d', '\ude00'),
  maxLength: 4,
})
const id = fc.constantFrom('a', 'b', '', '\ud83d', '\ude00', 'call_dsh_1', 'functions.read:0', 'x'.repeat(70))
const args = fc.oneof(
  text,
  fc.constantFrom('{"a":', '[]', 'null'),
  text.map((key) => JSON.stringify({ [key]: key })),
)
const call = fc.record({
  type: fc.constant('tool-call'),
  id,
  name: fc.oneof(fc.constant('read'), text),
  arguments: args,
})
const source = fc.constantFrom(
  { kind: 'user' },
  { kind: 'model', provider: 'other', model: 'model', replayState: { seals: [{}], details: [{}], callExtras: [{}] } },
)
const createRoleArbitrary = (role, block) =>
  fc.record(
    { id: fc.constant('m'), role: fc.constant(role), content: fc.array(block, { maxLength: 3 }), source },
    { noNullPrototype: true },
  )

export function createMessageArbitrary(...images) {
  const plain = fc.oneof(
    text.map(createTextBlock),
    fc.record({ type: fc.constant('reasoning'), text }),
    fc.constantFrom(...images, { type: 'unheard-of' }),
  )
  const result = fc.record({
    type: fc.constant('tool-result'),
    toolCallId: id,
    content: fc.array(plain, { maxLength: 2 }),
  })
  return fc
    .oneof(
      createRoleArbitrary('assistant', fc.oneof(plain, call)),
      createRoleArbitrary('user', result),
      createRoleArbitrary('user', plain),
      fc
        .constantFrom('system', 'user', 'assistant')
        .chain((role) => createRoleArbitrary(role, fc.oneof(plain, call, result))),
    )
    .map((value) => freezeJson(JSON.parse(JSON.stringify(value))))
}
