export * from './definition.ts'
export * from './text.ts'
