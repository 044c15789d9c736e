import { unwrap, useClient, useConversation } from '@dsh/client-runtime'
import type { Goal, Todo } from '@dsh/planning/views'
import { useActionRunner } from '../shared/failure.tsx'

interface Views {
  todos: Todo[]
  plan: boolean | null
  goal: Goal | null
}

export function useView<Key extends keyof Views>(sessionId: string | undefined, key: Key): Views[Key] | undefined {
  return useConversation(sessionId, ({ state }) => state?.projections[key]) as Views[Key] | undefined
}

/** Returns a function that runs a slash command, so that buttons and typed commands share one code path. */
export function useCommand(sessionId: string | undefined): (line: string) => void {
  const { remote } = useClient()
  const runAction = useActionRunner()
  return (line) => runAction(async () => unwrap(await remote.chat.runCommand(sessionId!, line)))
}
