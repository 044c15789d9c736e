export * from './abort.ts'
export * from './errors.ts'
export * from './json.ts'
export * from './text.ts'
