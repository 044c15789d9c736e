export * from './error.ts'
export * from './hunks.ts'
export * from './service.ts'
export type { TextEdit } from './replace.ts'
