import { useClient, useRemote } from '@dsh/client-runtime'
import { useEffect } from 'react'
import type {} from '../layout/state.ts'

/** Returns a function that navigates to `path`, and closes the drawer even if `path` is the current route. */
export function useNavigate(): (path: string) => void {
  const { layout, router } = useClient()
  return (path) => {
    router.navigate(path)
    if (layout.sidebar.getSnapshot().isDrawer) layout.showSidebar(false)
  }
}

/** Returns a function that opens a new session in `cwd`. */
export function useStartSession(): (cwd: string) => void {
  const { sessions } = useClient()
  const navigate = useNavigate()
  return (cwd) => {
    sessions.draft.update((draft) => (draft.cwd = cwd))
    navigate('/')
  }
}

/** Also refetches on window focus, because the server receives no events from sessions that run in a terminal. */
export const useListing: typeof useRemote = (call, deps, topic) => {
  const query = useRemote(call, deps, topic)
  useEffect(() => {
    addEventListener('focus', query.refetch)
    return () => removeEventListener('focus', query.refetch)
  }, [])
  return query
}
