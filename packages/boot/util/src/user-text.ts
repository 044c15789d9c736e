export type TextParams = Record<string, string | number>

/** Text that a client can translate from `code` and `params`. `message` is the English text, and the fallback. */
export interface UserText {
  code: string
  params?: TextParams
  message: string
}

const PLACEHOLDER = /\{(\w+)\}/g

/** Replaces each `{name}` with `params[name]`. A placeholder without a parameter is left unchanged. */
export function formatTemplate(template: string, params: TextParams = {}): string {
  return template.replace(PLACEHOLDER, (placeholder, name: string) =>
    Object.hasOwn(params, name) ? `${params[name]}` : placeholder,
  )
}

/** Whether `params` has a value for every placeholder in `template`. */
export function hasTemplateParams(template: string, params: TextParams = {}): boolean {
  return template.matchAll(PLACEHOLDER).every(([, name]) => Object.hasOwn(params, name!))
}

/** The limit that cancelled a turn, with its configured value. */
export interface ReachedLimit {
  kind: 'steps' | 'tokens' | 'costUsd' | 'seconds'
  value: number
}
