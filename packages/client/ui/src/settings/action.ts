import { getErrorCode, getErrorMessage } from '@dsh/util'
import { useState } from 'react'

export interface Action {
  /** The name of the running action. */
  busy?: string
  error?: { code?: string; message: string }
  run: (name: string, operation: () => Promise<unknown>) => void
  clear: () => void
}

/** The state of a form's calls, which run one at a time. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, 'busy' | 'error'>>({})
  return {
    ...state,
    run(name, operation) {
      if (state.busy) return
      setState({ busy: name })
      operation().then(
        () => setState({}),
        (error: unknown) => setState({ error: { code: getErrorCode(error), message: getErrorMessage(error) } }),
      )
    },
    clear: () => setState(({ busy }) => ({ busy })),
  }
}
