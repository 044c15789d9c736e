import type { Context } from 'cordis'
import { createContext, useContext } from 'react'

export const ClientContext = createContext<Context | undefined>(undefined)

/** Returns the client's root context, which can access every service. */
export function useClient(): Context {
  const ctx = useContext(ClientContext)
  if (!ctx) throw new Error('useClient() works only in a component that a slot renders.')
  return ctx
}
