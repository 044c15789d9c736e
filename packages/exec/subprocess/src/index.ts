export * from './collector.ts'
export * from './executable.ts'
export * from './service.ts'
export * from './spill-directory.ts'
