export * from './definition.ts'
export * from './error.ts'
export * from './spec.ts'
export { Domains as default } from './service.ts'
