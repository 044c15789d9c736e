export * from './definition.ts'
export * from './keys.ts'
