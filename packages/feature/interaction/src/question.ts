// This module has no imports, so that the web client can use it without the host's types.
export interface Question {
  id: string
  question: string
  /** A short title. */
  header?: string
  options?: { label: string; description?: string }[]
  multiSelect?: boolean
}
