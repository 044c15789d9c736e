export * from './client.ts'
export * from './codec.ts'
export * from './descriptor.ts'
export * from './service.ts'
