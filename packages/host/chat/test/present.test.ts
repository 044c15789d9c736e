import { expect, test } from 'vitest'
import { createCard } from '../src/present.ts'

test("bidirectional control characters are escaped in a card's title", () => {
  const tool = { presentCall: ({ command }) => ({ card: 'terminal', title: command }) }
  expect(createCard(tool, 'bash', JSON.stringify({ command: 'ls \u202e; rm' })).title).toBe(String.raw`ls \u202e; rm`)
})
