export type { TypertGateway } from './gateway.ts'
export type { LookupProvider, Lookups } from './lookups.ts'
export { TypertRegistry, TypertRegistry as default } from './registry.ts'
