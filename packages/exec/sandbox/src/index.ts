export * from './access.ts'
export * from './definition.ts'
export { isInside, resolveRealPath } from './paths.ts'
export type * from './rules/definition.ts'
