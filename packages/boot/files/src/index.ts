export * from './atomic.ts'
export * from './hash.ts'
export * from './lock.ts'
export * from './sqlite.ts'
